"""Stands in for PyTorch: it launches on the driver double, and its profiler slows launches down."""

import ctypes
import os
import threading
import time
from pathlib import Path
from types import SimpleNamespace

__version__ = "2.99.0+double"

driver = ctypes.CDLL("libcuda.so.1")
context, module, kernel = (ctypes.c_void_p() for _ in range(3))
driver.cuInit(0)
driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
driver.cuCtxSetCurrent(context)
driver.cuModuleLoadData(ctypes.byref(module), b"")
driver.cuModuleGetFunction(ctypes.byref(kernel), module, b"spin")
kernel_ns = ctypes.c_uint64(1_000_000)
parameters = (ctypes.c_void_p * 1)(ctypes.addressof(kernel_ns))
state = SimpleNamespace(attached=False, enabled=False)


def step():
    if state.attached:
        time.sleep(0.005)
    driver.cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, None, parameters, None)
    driver.cuCtxSynchronize()


class Session:
    """What every profiler of PyTorch begins with."""

    def _prepare_trace(self):
        assert not state.enabled, "the session that is running would lose its events"


class Profile:
    def __init__(self, **options):
        self.options = options

    def start(self):
        assert threading.current_thread() is threading.main_thread()
        state.attached = state.enabled = True

    def stop(self):
        state.enabled = False
        state.attached = os.environ.get("TEARDOWN_CUPTI") != "1"

    def export_chrome_trace(self, path):
        Path(path).write_text(repr(self.options))


profiler = SimpleNamespace(
    profile=Profile, supported_activities=set, ProfilerActivity=SimpleNamespace(CUDA="gpu")
)
autograd = SimpleNamespace(
    _profiler_enabled=lambda: state.enabled, profiler=SimpleNamespace(profile=Session)
)
