"""Launches two kernels through one function of its own, and a third directly."""
import numpy as np
import pyopencl as cl

context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
program = cl.Program(context, "".join(
    f"kernel void {name}(global int* a, int n) {{ a[0] = n; }}" for name in ("first", "second", "third"))).build()
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 64)


def go(kernel):
    kernel(queue, (1,), None, buffer, np.int32(1))


go(program.first)  # SITE first
go(program.second)  # SITE second
program.third(queue, (1,), None, buffer, np.int32(1))  # SITE third
queue.finish()
