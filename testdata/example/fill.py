"""Simulates one scenario of a batch: fill.py BATCH.csv N prints result N as CSV."""
import csv
import json
import pathlib
import subprocess
import sys

with open(sys.argv[1], encoding="utf-8-sig", newline="") as batch:
    row = list(csv.DictReader(batch))[int(sys.argv[2]) - 1]
scenario = {name: float(row[name]) for name in ("gap", "speed", "glance")}
simulator = [sys.executable, pathlib.Path(__file__).with_name("sim.py")]
printed = subprocess.run(simulator, input=json.dumps(scenario), capture_output=True, text=True, check=True)
margin = json.loads(printed.stdout.splitlines()[-1])["margin"]
sys.stdout.write(f"{row['brakerisk_row']},{margin}\n")  # in one piece, as several jobs append to one file
