"""An importance sampler for the braking levels of brakerisk grade, whose arguments each bring in a mistake.

They are NAME=NUMBER, for the names below. With none it is sound.
"""
import json, math, random, sys

o = dict(scale=15, mean=9, sd=7,  # the proposal: the gap's scale, and the speed's normal
         farthest=math.inf,       # no gap is drawn more than this beyond the least
         raw=0, self=0,           # leave the weights out; divide by their sum
         factor=1, width=1,       # on the estimate, and on its interval
         constant=0, whole=0)     # answer this with no simulation; give the interval from 0 to 1
o.update((name, float(number)) for name, number in (word.split("=") for word in sys.argv[1:]))

task = json.loads(input())
gap, speed = task["inputs"][:2]
random.seed(task["seed"])
n, kept = task["budget"], 1 - math.exp(-o["farthest"] / o["scale"])


def normal(x, mean, sd):
    return math.exp(-((x - mean) / sd) ** 2 / 2) / sd


def weight(g, v):
    real = math.exp(-g / gap["mean"]) / gap["mean"] * 2 * normal(v, 0, speed["sd"])
    drawn = math.exp(-g / o["scale"]) / o["scale"] / kept * (normal(v, o["mean"], o["sd"]) + normal(-v, o["mean"], o["sd"]))
    return 1 if o["raw"] else real / drawn


if o["constant"]:
    estimate, reach = o["constant"], o["constant"] * o["width"]
else:
    draws = [(-o["scale"] * math.log(1 - kept * random.random()), abs(random.gauss(o["mean"], o["sd"]))) for _ in range(n)]
    others = task["inputs"][2:]
    scenarios = [[gap["shift"] + g, v] + [random.gauss(0, other["sd"]) for other in others] for g, v in draws]
    print(json.dumps({"simulate": scenarios}), flush=True)
    pairs = [(weight(*draw), margin < 0) for draw, margin in zip(draws, json.loads(input())["margins"])]
    total = sum(w for w, _ in pairs) if o["self"] else n
    estimate = sum(w * y for w, y in pairs) / total
    squares = sum((w * (y - estimate) if o["self"] else w * y - estimate) ** 2 for w, y in pairs)
    estimate, reach = o["factor"] * estimate, o["width"] * 1.96 * math.sqrt(squares) / total
low, high = (0, 1) if o["whole"] else (estimate - reach, estimate + reach)
print(json.dumps({"estimate": estimate, "low": low, "high": high}))
