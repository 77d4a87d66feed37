"""Turns torch.profiler on for a part of an unmodified script.

Python imports this file at start-up, because cuperturb puts its folder on PYTHONPATH.
CUPERTURB_TORCH_WINDOW holds the launch counts at which the window opens and closes.
"""

from __future__ import annotations

import _thread
import atexit
import ctypes
import importlib.machinery
import importlib.util
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

WAKE_SIGNAL = signal.SIGRTMAX - 2
RETRY_SECONDS = 0.05


class Window:
    """The profiler records only the thread that starts it, so a signal hands it to the main one."""

    def __init__(self, await_launches: Callable[[int], int], opens: int, closes: int) -> None:
        self._await_launches = await_launches
        self._edges = ((opens, self._open), (closes, self._close))
        self._profiler: Any = None
        self._due: Callable[[], None] | None = None

    def arm(self) -> None:
        self._profiler = self._due = None
        signal.signal(WAKE_SIGNAL, self._on_signal)
        signal.siginterrupt(WAKE_SIGNAL, False)
        # Unknown to `threading`, since a script may wait for every thread that is listed there.
        _thread.start_new_thread(self._watch, ())

    def _watch(self) -> None:
        for launches, action in self._edges:
            if self._await_launches(launches) != 0:
                return
            self._due = action
            while self._due is not None:
                # A script that took the signal for itself must not receive it.
                if signal.getsignal(WAKE_SIGNAL) != self._on_signal:
                    return
                signal.pthread_kill(threading.main_thread().ident or 0, WAKE_SIGNAL)
                self._await_main_thread()

    def _await_main_thread(self) -> None:
        deadline = time.monotonic() + RETRY_SECONDS
        while self._due is not None and time.monotonic() < deadline:
            time.sleep(RETRY_SECONDS / 50)

    def _on_signal(self, *_: object) -> None:
        action = self._due
        if action is None or action == self._wait:
            return
        self._due = self._wait
        put_off = None
        try:
            if _is_capturing():
                put_off = action
            else:
                action()
        except Exception as problem:  # noqa: BLE001 - the script must run on whatever goes wrong
            print(f"cuperturb: torch.profiler failed: {problem!r}", file=sys.stderr)
        finally:
            self._due = put_off

    def _wait(self) -> None:
        """Stands for an action that is under way, which a second signal must not repeat."""

    def _open(self) -> None:
        began = time.monotonic_ns()
        torch = sys.modules["torch"]
        # PyTorch has one profiling session, so a second would take the script's events from it.
        if torch.autograd._profiler_enabled():
            raise RuntimeError("the script is running a profiler of its own")
        profiler = torch.profiler.profile(**_options_for(torch.profiler))
        profiler.start()
        self._profiler = profiler
        atexit.register(self._close)
        with open(_in_run_folder("profiler-version"), "w", encoding="utf-8") as file:
            file.write(str(torch.__version__))
        _announce("opening", began)
        self._give_way(torch.autograd.profiler.profile)

    def _give_way(self, session: Any) -> None:
        """Closes the window before the script's own profiler starts and loses its events."""
        prepare = session._prepare_trace

        def close_first(*arguments: Any, **options: Any) -> Any:
            self._close()
            return prepare(*arguments, **options)

        session._prepare_trace = close_first

    def _close(self) -> None:
        began = time.monotonic_ns()
        profiler, self._profiler = self._profiler, None
        if profiler is not None:
            profiler.stop()
            profiler.export_chrome_trace(_in_run_folder(f"torch-{os.getpid()}.json"))
            _announce("closing", began)


def _options_for(profilers: Any) -> dict[str, Any]:
    options: dict[str, Any] = {"activities": profilers.supported_activities()}
    for option in os.environ.get("CUPERTURB_TORCH_OPTIONS", "").split():
        name, value = option.split("=")
        if name == "activities":
            options[name] = [getattr(profilers.ProfilerActivity, each) for each in value.split(",")]
        else:
            options[name] = value == "True"
    return options


def _is_capturing() -> bool:
    """Starting or stopping the profiler waits for the device, which would break a graph capture."""
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    return bool(cuda and cuda.is_initialized() and cuda.is_current_stream_capturing())


def _in_run_folder(name: str) -> str:
    return os.path.join(os.environ["CUPERTURB_TRACE_DIR"], name)


def _announce(edge: str, began: int) -> None:
    with open(_in_run_folder("window"), "a", encoding="ascii") as file:
        file.write(f"{began} {time.monotonic_ns()} {edge} {os.getpid()}\n")


def _arm_window() -> None:
    await_launches = getattr(ctypes.CDLL(None), "cuperturb_await_launches", None)
    counts = os.environ.get("CUPERTURB_TORCH_WINDOW")
    if await_launches is None or counts is None:
        return
    await_launches.argtypes = [ctypes.c_uint64]
    opens, closes = (int(count) for count in counts.split(","))
    window = Window(await_launches, opens, closes)
    window.arm()
    os.register_at_fork(after_in_child=window.arm)


def _run_hidden_sitecustomize() -> None:
    """Python imports only the first module of this name, and the user may have one too."""
    here = os.path.dirname(os.path.abspath(__file__))
    others = [folder for folder in sys.path if os.path.abspath(folder) != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        module = sys.modules["sitecustomize"] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)


try:
    _arm_window()
finally:
    _run_hidden_sitecustomize()
