"""Loses a buffer, unless given "fixed". forms.h explains the comment."""
import ctypes
import sys

import numpy
import pyopencl as cl

context = cl.create_some_context(interactive=False)


def upload(values):
    # finds leak warning: Buffer 1 (1 KiB) was never released
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values)


buffer = upload(numpy.zeros(256, numpy.int32))
if sys.argv[1] != "fixed":
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(buffer))  # As a faulty extension module would.
