"""Sums the target of a non-blocking copy before its event has been waited for."""

import sys

import numpy as np
import pyopencl as cl

context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
values = np.arange(4096, dtype=np.float32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
result = np.empty_like(values)
# sanitized finds result-not-ready error: clEnqueueReadBuffer
copied = cl.enqueue_copy(queue, result, buffer, is_blocking=False)
if sys.argv[1] == "fixed":
    copied.wait()
print(result.sum())  # the early touch
copied.wait()
