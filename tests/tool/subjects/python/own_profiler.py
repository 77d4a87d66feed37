"""A script with a profiler of its own, which leaves it slow: own_profiler.py [--profile FILE]"""

import ctypes
import os
import sys
from pathlib import Path

import torch

CONCURRENT_KERNEL = 10

for step in range(90):
    if "--profile" in sys.argv and step == 30:
        cupti = ctypes.CDLL(os.environ["CUPERTURB_CUPTI_PATH"])
        lend_nothing = ctypes.CFUNCTYPE(None)(lambda: None)
        cupti.cuptiActivityRegisterCallbacks(lend_nothing, lend_nothing)
        cupti.cuptiActivityEnable(CONCURRENT_KERNEL)
        torch.state.attached = True
    if "--profile" in sys.argv and step == 60:
        cupti.cuptiActivityDisable(CONCURRENT_KERNEL)
        Path(sys.argv[2]).write_text("{}")
    torch.step()
