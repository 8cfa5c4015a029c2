"""PyOpenCL's own sort, filter, scan and sum."""
import time

import numpy as np
import pyopencl as cl
import pyopencl.array
from pyopencl.algorithm import RadixSort, copy_if

context = cl.create_some_context(interactive=False)
keys = cl.array.to_device(cl.CommandQueue(context), np.random.default_rng(1).integers(0, 1 << 16, 1 << 20).astype("i4"))
sort = RadixSort(context, "int *ary", key_expr="ary[i]", sort_arg_names=["ary"])


def work() -> tuple:
    (ordered,), _ = sort(keys, key_bits=16)
    kept = copy_if(ordered, "ary[i] > 300")[1]
    return kept.get(), cl.array.cumsum(ordered).get()[-1], cl.array.sum(ordered, dtype=np.dtype("i8")).get()


work()
began = time.perf_counter()
for _ in range(60):
    result = work()
print("RESULT", time.perf_counter() - began, *result)
