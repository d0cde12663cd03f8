"""Simulates the cut-in of cutin.toml, in steps of 10 ms."""
import json
import math
import sys

STEP = 0.01
FRICTION = {"dry": 0.7, "wet": 0.5, "snow": 0.25}


def simulate(s):
    grip = 9.81 * FRICTION[s["road"]]
    ours, other, gap = s["speed"], max(s["speed"] - s["slower"], 0), s["gap"]
    in_lane = (s["lane_width"] / 2 - 0.9) / s["lateral_speed"]  # its side crosses the line
    we_brake = in_lane + s["glance"] + s["reaction"]
    min_gap, min_ttc, impact, time = gap, math.inf, None, 0
    while ours > other or time < in_lane + s["braking_time"]:
        if in_lane <= time < in_lane + s["braking_time"]:
            other = max(other - min(s["braking"], grip) * STEP, 0)
        if time >= we_brake:
            ours = max(ours - grip * STEP, 0)
        # The cars pass through each other, so min_gap also says how bad a crash is.
        gap -= (ours - other) * STEP
        min_gap = min(min_gap, gap)
        if ours > other:
            min_ttc = min(min_ttc, max(gap, 0) / (ours - other))
        if gap < 0 and impact is None:
            impact = ours - other
        time += STEP
    return {"min_gap": min_gap, "min_ttc": min_ttc, "impact": impact}


if __name__ == "__main__":
    # It gets one line or, with --keep-running, one for each run. Then the answer must name its run.
    for line in sys.stdin:
        scenario = json.loads(line)
        outputs = simulate(scenario)
        if "brakerisk_run" in scenario:
            outputs["brakerisk_run"] = scenario["brakerisk_run"]
        print(json.dumps(outputs), flush=True)
