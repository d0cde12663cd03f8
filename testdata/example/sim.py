"""An example simulator: one scenario in as JSON, its outputs out as JSON."""
import json
import sys

scenario = json.load(sys.stdin)
speed = scenario["speed"]
print("simulating", scenario)  # only the last JSON object counts
stopping = speed * (1.1 + scenario["glance"]) + speed**2 / (2 * 0.7 * 9.81)
print(json.dumps({"margin": scenario["gap"] - stopping, "stopping": stopping}))
