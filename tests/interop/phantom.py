"""A leg of three bones whose borders are known, as a scanner would show it."""

import numpy as np
from scans import Scan
from scipy import ndimage

NAMES = ["upper", "lower", "cap"]
# In mm. The first two lie in the shafts' marrow.
POINTS = {"upper": (35, 32, 105), "lower": (35, 32, 15), "cap": (35, 54, 76)}


def leg(gap=2.0, metal=False, table=False, cast=False, noise=15):
    """The CT in voxels of 1 mm and its labels. The shafts have fatty marrow, and run out of the scan."""
    x, y, z = np.mgrid[:70, :84, :124].astype(float)
    radius = np.hypot(x - 35, y - 32)
    ball = np.sqrt(radius**2 + (z - 74) ** 2) - 16
    upper = np.minimum(ball, np.maximum(radius - 10, 74 - z))
    lower = np.maximum.reduce([radius - np.interp(z, [30, 50], [10, 17]), z - 64, gap - ball])
    cap = np.maximum(np.sqrt((x - 35) ** 2 + (y - 52) ** 2 + (z - 76) ** 2) - 9, 2 - upper)
    outside = np.stack([upper, lower, cap])
    depth = -outside.min(axis=0)
    in_shaft = (z < 35) | (z > 95)
    inner = np.where(in_shaft, np.where(depth < 3, 1400, -80), np.where(depth < 1.5, 900, 300))
    values = np.where(
        depth > 0, inner, np.interp(np.hypot(x - 35, y - 36), [28, 29, 32, 33], [50, -90, -90, -1000])
    )
    if metal:
        values[(np.hypot(y - 32, z - 46) < 2) & (abs(x - 35) < 13)] = 12000
    if cast:
        values[abs(np.hypot(x - 35, y - 36) - 34) < 1.5] = 700
    if table:
        values[(y > 73) & (y < 78)] = 500
    values = ndimage.gaussian_filter(values, 0.5) + np.random.default_rng(3).normal(0, noise, values.shape)
    return Scan(np.rint(values), np.eye(4)), np.where(depth > 0, outside.argmin(axis=0) + 1, 0)
