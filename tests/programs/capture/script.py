"""Makes OpenCL calls from known lines."""
import pyopencl as cl


def make_buffer(context):
    return cl.Buffer(context, cl.mem_flags.READ_WRITE, 12345)  # CREATES


context = cl.Context(cl.get_platforms()[0].get_devices())
buffer = make_buffer(context)
try:
    del buffer  # RELEASES
    [cl.Buffer(context, 0, 64), 1 / 0]  # This one is released while the exception is on its way.
except ZeroDivisionError:
    print("caught")
