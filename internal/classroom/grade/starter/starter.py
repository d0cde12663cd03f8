# Run it with: brakerisk grade -- python3 FILE
import json, math, random
from statistics import NormalDist, fmean, stdev


# The value of an input at the score z. Standard normal scores give real traffic.
def value(spec, z):
    higher = math.erfc(z / math.sqrt(2)) / 2
    if spec["distribution"] == "exponential":
        return spec["shift"] - spec["mean"] * math.log(higher)
    if "min" in spec:  # A normal that is cut off at its mean.
        return spec["mean"] - spec["sd"] * NormalDist().inv_cdf(higher / 2)
    return spec["mean"] + spec["sd"] * z


# Call this as often as you like, within the budget. A negative margin is a hit.
def simulate(scores):
    scenarios = [[value(spec, z) for spec, z in zip(inputs, row)] for row in scores]
    print(json.dumps({"simulate": scenarios}), flush=True)
    return json.loads(input())["margins"]


task = json.loads(input())
inputs, n = task["inputs"], task["budget"]
random.seed(task["seed"])

# YOUR IDEA GOES HERE: draw the scores elsewhere, and weigh each by real density / your density.
scores = [[random.gauss(0, 1) for _ in inputs] for _ in range(n)]
weights = [1.0 for _ in scores]

terms = [w * (margin < 0) for w, margin in zip(weights, simulate(scores))]
estimate, reach = fmean(terms), 1.96 * stdev(terms) / math.sqrt(len(terms))
print(json.dumps({"estimate": estimate, "low": estimate - reach, "high": estimate + reach}))
