"""The work of `brakerisk -n N --methods weighted-plain`, vectorised in NumPy.

It leaves out Pareto k, which brakerisk also computes.
"""
import sys

import numpy as np

n, chunk = int(float(sys.argv[1])), 1 << 14  # a chunk that stays in the cache
rng = np.random.default_rng(1)
sums = np.zeros(4)
for start in range(0, n, chunk):
    size = min(chunk, n - start)
    extra = rng.exponential(5, size)
    speed = np.abs(rng.normal(8, 6, size))
    # prior / proposal; the two terms of the folded normal make a cosh.
    w = 0.2 * np.exp(0.16 * extra + 64 / 72) / np.cosh(speed * (8 / 36))
    wy = w * (15 + extra < speed * (1.1 + speed / (2 * 0.7 * 9.81)))
    sums += w.sum(), (w * w).sum(), wy.sum(), (wy * wy).sum()
risk = sums[2] / n
print(f"risk {risk:.6f} +- {np.sqrt((sums[3] / n - risk**2) / n):.6f}, ESS {sums[0]**2 / sums[1]:.0f}")
