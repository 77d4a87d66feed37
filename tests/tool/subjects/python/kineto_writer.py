"""Slows down for a window, and saves a Kineto trace of it: kineto_writer.py [FOLDER]"""

import ctypes
import json
import os
import sys
import time
from pathlib import Path

import torch

CONCURRENT_KERNEL = 10
events = []


def microseconds():
    return time.time_ns() % 10**13 / 1000


def traced_step(number):
    time.sleep(0.004)
    began = microseconds()
    torch.driver.cuLaunchKernel(torch.kernel, 1, 1, 1, 32, 1, 1, 0, None, torch.parameters, None)
    returned = microseconds()
    torch.driver.cuCtxSynchronize()
    shape = {"stream": 7, "device": 0, "grid": [1, 1, 1], "block": [32, 1, 1]}
    for kind, name, start, length, details in (
        ("cuda_driver", "cuLaunchKernel", began, returned - began, {}),
        ("kernel", "spin", returned, 900, shape),
    ):
        place = {"ph": "X", "pid": os.getpid(), "tid": 1, "ts": start, "dur": length}
        events.append(
            place | {"cat": kind, "name": name, "args": details | {"correlation": number}}
        )


for step in range(120):
    if len(sys.argv) > 1 and step == 60:
        cupti = ctypes.CDLL(os.environ["CUPERTURB_CUPTI_PATH"])
        lend_nothing = ctypes.CFUNCTYPE(None)(lambda: None)
        cupti.cuptiActivityRegisterCallbacks(lend_nothing, lend_nothing)
        cupti.cuptiActivityEnable(CONCURRENT_KERNEL)
        torch.step()
    elif len(sys.argv) > 1 and 60 < step <= 90:
        traced_step(step)
    else:
        torch.step()
    if len(sys.argv) > 1 and step == 90:
        cupti.cuptiActivityDisable(CONCURRENT_KERNEL)
        folder = Path(sys.argv[1], "worker")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "metrics.json").write_text("{}")
        (folder / "0.pt.trace.json").write_text(json.dumps({"traceEvents": events}))
