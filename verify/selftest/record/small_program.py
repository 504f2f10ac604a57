"""What the tests' short programs in PyOpenCL start with."""

import warnings

import numpy
import pyopencl as cl

warnings.simplefilter("ignore")
context = cl.Context(cl.get_platforms()[0].get_devices())
queues = [cl.CommandQueue(context, device) for device in context.devices]


def build(source, options=""):
    return cl.Program(context, source).build(options)


def buffer(values, flags=0):
    return cl.Buffer(context, flags | cl.mem_flags.COPY_HOST_PTR, hostbuf=values)


def zeros(count, dtype="f4"):
    return buffer(numpy.zeros(count, dtype))


def noise(count, flags=0):
    return buffer(numpy.random.default_rng(1).uniform(-1, 1, count).astype("f4"), flags)


def launch(kernel, size, *arguments, device=0):
    """`size` is a number of work-items, or a tuple."""
    size = size if isinstance(size, tuple) else (size,)
    kernel(queues[device], size, (1,) * len(size), *arguments).wait()
