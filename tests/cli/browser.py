"""Drives headless Chromium through its DevTools pipe, which needs no driver and no port."""

import base64
import itertools
import json
import os
import shutil
import subprocess
from pathlib import Path

NAMES = ["chromium", "chromium-browser", "google-chrome"]
FLAGS = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
FLAGS += ["--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
KEY_CODES = {"Tab": 9, "Enter": 13, "End": 35, "ArrowLeft": 37, "ArrowRight": 39, "ArrowDown": 40}
SETTLED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"


def find_chromium():
    return next(filter(None, map(shutil.which, NAMES)), None)


class Browser:
    def __init__(self, profile):
        # Chromium reads commands from descriptor 3 and answers on 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        self.process = subprocess.Popen(
            [*shell, find_chromium(), *FLAGS, f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.numbers = itertools.count(1)
        self.unread = b""
        self.events = []
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ["Page", "Runtime", "Log", "Network"]:
            self.call(f"{domain}.enable")

    def close(self):
        self.process.stdin.close()
        self.process.wait(60)
        self.process.stdout.close()

    def receive(self):
        while b"\0" not in self.unread:
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        command = {"id": next(self.numbers), "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while (answer := self.receive()).get("id") != command["id"]:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def heard(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, path, width=1200, theme="light"):
        self.resize(width)
        feature = {"name": "prefers-color-scheme", "value": theme}
        self.call("Emulation.setEmulatedMedia", features=[feature])
        self.events.clear()
        self.call("Page.navigate", url=Path(path).resolve().as_uri())
        while not self.heard("Page.loadEventFired"):
            self.receive()
        self.value(SETTLED)

    def resize(self, width, height=900):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **metrics)
        for _ in range(2):
            self.value(SETTLED)

    def value(self, code):
        answer = self.call(
            "Runtime.evaluate", expression=code, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.value(found + ".map((node) => node.textContent)")

    def press(self, *keys):
        for key, kind in itertools.product(keys, ["keyDown", "keyUp"]):
            stroke = {"key": key, "windowsVirtualKeyCode": KEY_CODES[key]}
            text = "\r" if (key, kind) == ("Enter", "keyDown") else ""
            self.call("Input.dispatchKeyEvent", type=kind, text=text, **stroke)

    def complaints(self):
        """Since the page opened: errors, and requests for anything but itself."""
        urls = [each["request"]["url"] for each in self.heard("Network.requestWillBeSent")]
        fetched = [url for url in urls[1:] if not url.startswith("data:")]
        return self.heard("Runtime.exceptionThrown") + self.heard("Log.entryAdded") + fetched

    def save_picture(self, path):
        size = self.call("Page.getLayoutMetrics")["cssContentSize"]
        self.resize(self.value("innerWidth"), round(size["height"]))
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
