"""Runs about which a verdict is easily wrong: scenes.py SCENE [ARGUMENT...]"""
import ctypes
import os
import sys
import time
from pathlib import Path

os.environ.setdefault("PYOPENCL_NO_CACHE", "1")  # Or only the first run would have the kernels' source.
import numpy as np
import pyopencl as cl

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).parent / "site-packages"))
import smoothing

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)


def kernel(source, options=""):
    return cl.Kernel(cl.Program(context, source).build(options), "k")


def filled(values):
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)


def unwritten():
    return cl.Buffer(context, cl.mem_flags.READ_WRITE, 64)


def launch(body, options="", times="4"):
    """`body` has the work-item `i`, and 16 floats `a` that count from zero."""
    k = kernel("kernel void k(global float *a) {\n    int i = get_global_id(0);\n    " + body + "\n}", options)
    a = filled(np.arange(16, dtype=np.float32))
    for _ in range(int(times)):
        k(queue, (16,), (16,), a).wait()


def launch_last_unseen():
    """The last launch is over by the exit, but the program never asks."""
    k, a = kernel("kernel void k(global int *a) { a[0] = 1; }"), unwritten()
    for _ in range(3):
        k(queue, (1,), None, a).wait()
    k(queue, (1,), None, a)
    queue.flush()
    time.sleep(0.5)
    ctypes.CDLL(None).exit(0)


def read_input(body):
    k = kernel("kernel void k(global const int *in, global int *out, int n) { int i = get_global_id(0); " + body + " }")
    k(queue, (16,), None, unwritten(), unwritten(), np.int32(0)).wait()


def binary(path):
    """The first run saves a binary, and later ones have nothing else."""
    if not Path(path).exists():
        Path(path).write_bytes(cl.Program(context, "kernel void k(global int *a) { a[0] = 1; }").build().binaries[0])
    program = cl.Program(context, context.devices, [Path(path).read_bytes()]).build()
    cl.Kernel(program, "k")(queue, (1,), None, unwritten()).wait()


def refused_binary(then):
    try:
        cl.Program(context, context.devices, [b"not a binary" * 9]).build()
    except cl.Error:
        if then == "source":
            launch("a[i] = 1;")


def attribute(name, how):
    program = cl.Program(context, "kernel void k(global int *a) {}").build()
    hasattr(program, name) if how == "asked" else getattr(program, name)


def leak_and_exit(status):
    leaked = unwritten()
    ctypes.CDLL("libOpenCL.so.1").clRetainMemObject(ctypes.c_void_p(leaked.int_ptr))
    sys.exit(int(status))


def throw():
    held = unwritten()
    raise ValueError(held)


def fail_early():
    try:
        cl.Buffer(context, cl.mem_flags.READ_WRITE, 0)
    except cl.Error:
        pass


def take_memory(use):
    """Holds most of the device's memory, of which it touches only a few bytes unless it has a use for it."""
    piece, word, held = context.devices[0].global_mem_size // 20, np.zeros(2, np.float32), []
    for _ in range(12):
        held.append(cl.Buffer(context, cl.mem_flags.READ_WRITE, piece))
        cl.enqueue_copy(queue, word, held[-1])
        cl.enqueue_copy(queue, held[-1], word)
    if use == "for a kernel":
        kernel("kernel void k(global int *a) { a[0] = 1; }")(queue, (1,), None, held[0]).wait()
    held.clear()


def ask_for_less(step):
    size = context.devices[0].max_mem_alloc_size * 4
    for _ in range(4):
        try:
            return cl.Buffer(context, cl.mem_flags.READ_WRITE, size).release()
        except cl.Error:
            size //= int(step)


def scan():
    import pyopencl.array
    import pyopencl.scan
    pyopencl.scan.InclusiveScanKernel(context, np.int32, "a + b", "0")(pyopencl.array.to_device(queue, np.ones(3000, np.int32))).get()


def library(use):
    if use in ("pad", "fill_on_host"):
        getattr(smoothing, use)(queue)
    elif use.endswith("queues"):
        smoothing.overlap(queue, use == "own queues")
    else:
        smoothing.smooth(queue, unwritten() if use == "mine" else None)


globals()[sys.argv[1]](*sys.argv[2:])
