"""Filters and labels a volume in pyclesperanto, which keeps its own cache of binaries."""
import time

import numpy as np
import pyclesperanto as cle

volume = np.random.default_rng(1).random((32, 256, 256), "f4")


def analyse() -> tuple:
    labels = cle.voronoi_otsu_labeling(cle.top_hat(volume, radius_x=2, radius_y=2, radius_z=2), spot_sigma=2, outline_sigma=1)
    return np.asarray(labels).max(), cle.sum_of_all_pixels(cle.median(volume, radius_x=1, radius_y=1, radius_z=1))


analyse()
began = time.perf_counter()
for _ in range(20):
    result = analyse()
print("RESULT", time.perf_counter() - began, *result)
