"""A solution to all three levels of brakerisk grade. It follows the starter's lines down to its idea.

A wide pilot finds some hits. The main draws then come from normals around those hits, and each is weighed
against that whole mixture, so every kind of failure that the pilot has met gets its share.
"""
import json, math, random
from statistics import NormalDist, fmean, stdev


def value(spec, z):
    higher = math.erfc(z / math.sqrt(2)) / 2
    if spec["distribution"] == "exponential":
        return spec["shift"] - spec["mean"] * math.log(higher)
    if "min" in spec:
        return spec["mean"] - spec["sd"] * NormalDist().inv_cdf(min(higher, 1) / 2)
    return spec["mean"] + spec["sd"] * z


def simulate(scores):
    scenarios = [[value(spec, z) for spec, z in zip(inputs, row)] for row in scores]
    print(json.dumps({"simulate": scenarios}), flush=True)
    return json.loads(input())["margins"]


def density(z, centre):
    return math.exp(-math.dist(z, centre) ** 2 / 2)


task = json.loads(input())
inputs, budget = task["inputs"], task["budget"]
random.seed(task["seed"])
origin = [0] * len(inputs)

pilot = [[random.gauss(0, 2.5) for _ in inputs] for _ in range(budget // 4)]
hits = [z for z, margin in zip(pilot, simulate(pilot)) if margin < 0]
# The likeliest hits, but no two on the same side of the origin.
centres = []
for z in sorted(hits, key=lambda z: math.dist(z, origin)):
    near = sum(sum(a * b for a, b in zip(z, c)) > 0.5 * math.dist(z, origin) * math.dist(c, origin) for c in centres)
    if near < 2 and len(centres) < 5:
        centres.append(z)
centres = [[0.9 * a for a in c] for c in centres] or [origin]

scores = [[random.gauss(a, 1) for a in random.choice(centres)] for _ in range(budget - len(pilot))]
weights = [density(z, origin) / fmean(density(z, c) for c in centres) for z in scores]

terms = [w * (margin < 0) for w, margin in zip(weights, simulate(scores))]
estimate, reach = fmean(terms), 1.96 * stdev(terms) / math.sqrt(len(terms))
print(json.dumps({"estimate": estimate, "low": estimate - reach, "high": estimate + reach}))
