"""A job's own clock: it notes the end of each step, and prints those moments as it exits."""

import atexit
import time

_moments = []


def tick():
    _moments.append(time.monotonic_ns())


atexit.register(lambda: print("ticks:", *_moments))
