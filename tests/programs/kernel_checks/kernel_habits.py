"""The ways in which programs get their kernels built and launched. Most make one mistake."""
import hashlib
import sys
from pathlib import Path

import numpy as np
import pyopencl as cl

PUT = "kernel void put(global int *a, int at) { a[at] = 7; }"
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)


def buffer(count):
    return cl.Buffer(context, cl.mem_flags.READ_WRITE, 4 * count)


def put(program, memory, at, **more):
    return program.put(queue, (1,), None, memory, np.int32(at), **more)


def linked():
    header = cl.Program(context, "typedef struct { int at; } Place;\nvoid store(global int *a, Place place);")
    units = ['#include "place.h"\nstatic int value(void) { return 7; }\n'
             "void store(global int *a, Place place) { a[place.at] = value(); }",
             '#include "place.h"\nstatic int value(void) { return EXTRA; }\n'
             "kernel void put(global int *a, int at) { Place place = {at + value()}; store(a, place); }"]
    objects = [cl.Program(context, unit).compile(["-DEXTRA=1"], headers=[("place.h", header)]) for unit in units]
    put(cl.link_program(context, objects), buffer(4), 3)


def cached():
    cache = Path(sys.argv[2])
    if not cache.exists():
        cache.write_bytes(cl.Program(context, PUT).build().binaries[0])
    memory, at, first = buffer(4), int(sys.argv[3]), np.zeros(1, np.int32)
    put(cl.Program(context, context.devices, [cache.read_bytes()]).build(), memory, at)
    if at == 0:
        cl.enqueue_copy(queue, first, memory)
        assert first[0] == 7


def keyed_cache():
    """Keeps its binary under a version, and can't do with a binary that is refused."""
    device = context.devices[0]
    version = {"driver": device.driver_version, "platform": device.platform.version}[sys.argv[3]]
    cache = Path(sys.argv[2], hashlib.sha1(version.strip().encode()).hexdigest())
    if not cache.exists():
        cache.write_bytes(cl.Program(context, PUT).build(cache_dir=False).binaries[0])
    put(cl.Program(context, [device], [cache.read_bytes()]).build(), buffer(4), int(sys.argv[4]))


def sub_buffer():
    parent = buffer(4096)
    cl.enqueue_copy(queue, parent, np.zeros(4096, np.int32))
    put(cl.Program(context, PUT).build(), parent.get_sub_region(4096, 16), 4)
    after = np.empty(4096, np.int32)
    cl.enqueue_copy(queue, after, parent)
    assert not after.any()


def shared_memory():
    program, array = cl.Program(context, PUT).build(), cl.csvm_empty(context, 4, np.int32)
    put(program, cl.SVM(array[2:]), -2)
    put(program, cl.SVM(array[2:]), 2)
    queue.finish()


def held_back():
    global queue
    queue = cl.CommandQueue(context, properties=cl.command_queue_properties.OUT_OF_ORDER_EXEC_MODE_ENABLE)
    program, gate = cl.Program(context, PUT).build(), cl.UserEvent(context)
    first, second = buffer(4), buffer(4)
    late = put(program, first, 4, wait_for=[gate])
    put(program, second, 0).wait()
    gate.set_status(cl.command_execution_status.COMPLETE)
    late.wait()


def in_parts():
    program = cl.Program(context, PUT + "kernel void get(global int *a, int at) { a[0] = a[at]; }").build()
    mapped, filled, copied, boxed = (buffer(4) for _ in range(4))
    cl.enqueue_map_buffer(queue, mapped, cl.map_flags.WRITE, 0, (4,), np.int32)[0].base.release()
    cl.enqueue_fill_buffer(queue, filled, np.int32(0), 12, 4)
    cl.enqueue_copy(queue, copied, mapped, byte_count=4, dst_offset=12)
    cl.enqueue_copy(queue, boxed, np.zeros(4, np.int32), buffer_origin=(4, 1), host_origin=(0, 0), region=(4, 1),
                    buffer_pitches=(8,), host_pitches=(8,))
    for memory in (mapped, filled, copied, boxed):
        program.get(queue, (1,), None, memory, np.int32(3))

    memory = buffer(4)
    put(program, memory, 1)
    cl.enqueue_copy(queue, memory, np.zeros(1, np.int32), dst_offset=8)
    for at in (1, 2, 3):
        program.get(queue, (1,), None, memory, np.int32(at))


def three_callers():
    swap = cl.Program(context, "kernel void swap(global int *a) { local int tile[64]; int l = get_local_id(0);"
                               "tile[l] = l; a[l] = tile[63 - l]; }").build().swap
    memory = buffer(64)
    swap(queue, (64,), (64,), memory)
    swap(queue, (64,), (64,), memory)
    swap(queue, (64,), (64,), memory)


def image_in_buffer():
    """Makes no mistake."""
    program = cl.Program(context, "kernel void reds(global float *a, read_only image1d_buffer_t image) {"
                                  "int i = get_global_id(0); a[i] = read_imagef(image, i).x; }").build()
    pixels = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.arange(16, dtype=np.float32))
    image = cl.Image(context, cl.mem_flags.READ_ONLY, cl.ImageFormat(cl.channel_order.RGBA, cl.channel_type.FLOAT),
                     shape=(4,), buffer=pixels)
    memory, reds = buffer(4), np.empty(4, np.float32)
    program.reds(queue, (4,), None, memory, image)
    cl.enqueue_copy(queue, reds, memory)
    assert list(reds) == [0, 4, 8, 12]


def own_address_and_line():
    """Makes no mistake. A twin that runs on a copy sees another address, and every twin has other line numbers."""
    program = cl.Program(context, "kernel void address(global ulong *a) { a[0] = (ulong)a; }"
                                  "kernel void line(global ulong *a) { a[0] = __builtin_LINE(); }").build()
    array = cl.csvm_empty(context, 1, np.uint64)
    for kernel, expected in [(program.address, array.ctypes.data), (program.line, 1)] * 3:
        kernel(queue, (1,), None, cl.SVM(array))
        with cl.SVM(array).map_rw(queue) as mapped:
            assert mapped[0] == expected


globals()[sys.argv[1]]()
queue.finish()
