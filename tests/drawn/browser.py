"""Drives headless Chromium through its DevTools pipe, with the standard library alone."""

import json
import select
import subprocess
import tempfile
from pathlib import Path

PATIENCE_SECONDS = 60
# Chromium takes commands on descriptor 3, and answers on 4.
ON_THE_PIPE = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh"]
FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--no-sandbox",  # It refuses to run as root otherwise, and it opens only our own files.
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]


class Browser:
    def __init__(self, program):
        self._profile = tempfile.TemporaryDirectory()
        self._process = subprocess.Popen(
            [*ON_THE_PIPE, program, *FLAGS, f"--user-data-dir={self._profile.name}", "about:blank"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
        )
        self._unread = b""
        self._last_id = 0
        self._session = {}
        self._events = []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.send(f"{domain}.enable")

    def close(self):
        self._process.stdin.close()  # Chromium ends with its pipe.
        self._process.wait(PATIENCE_SECONDS)
        self._process.stdout.close()
        self._profile.cleanup()

    def _receive(self):
        while b"\0" not in self._unread:
            is_ready = select.select([self._process.stdout], [], [], PATIENCE_SECONDS)[0]
            more = self._process.stdout.read(1 << 20) if is_ready else b""
            if not more:
                raise ConnectionError("Chromium does not answer")
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self._events.append(message)
        return message

    def send(self, method, **params):
        self._last_id += 1
        command = {"id": self._last_id, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(command).encode() + b"\0")
        while (message := self._receive()).get("id") != self._last_id:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def open(self, file: Path, width=1200, height=2400, scheme="light", scripts=True, scale=1):
        self.send(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=scale,
            mobile=False,
        )
        scheme_feature = {"name": "prefers-color-scheme", "value": scheme}
        self.send("Emulation.setEmulatedMedia", features=[scheme_feature])
        self.send("Emulation.setScriptExecutionDisabled", value=not scripts)
        self._events.clear()
        self.send("Page.navigate", url=file.as_uri())
        while not self._params_of("Page.loadEventFired"):
            self._receive()

    def value_of(self, expression):
        answer = self.send(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result']}")
        return answer["result"].get("value")

    def mouse(self, action, x, y, **more):
        """Returns once the page has handled it, which it does with the next frame."""
        self.send("Input.dispatchMouseEvent", type=action, x=x, y=y, **more)
        self.settle()

    def click(self, x, y):
        for action in ("mousePressed", "mouseReleased"):
            self.mouse(action, x, y, button="left", clickCount=1)

    def settle(self):
        self.value_of("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def press(self, *keys):
        for key in keys:
            self.send("Input.dispatchKeyEvent", type="keyDown", key=key)

    def _params_of(self, *methods):
        return [event["params"] for event in self._events if event["method"] in methods]

    def complaints(self):
        """All that the page has logged or thrown; a breach of its policy is logged."""
        return self._params_of(
            "Log.entryAdded",
            "Runtime.consoleAPICalled",
            "Runtime.exceptionThrown",
            "Page.javascriptDialogOpening",
        )

    def requests(self):
        return [sent["request"]["url"] for sent in self._params_of("Network.requestWillBeSent")]
