"""Chromium at a phone's size, with no network, driven through its debugging pipe."""

import base64
import itertools
import json
import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest

ADDRESS = "https://room.example/check.html"
_FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND"),
)
_SETTLED = """new Promise((done) => {
  const look = () => document.getElementById("headline").textContent === "Checking…" ? setTimeout(look, 10) : done();
  setTimeout(look);
})"""


class Phone:
    """It is given `page` for `ADDRESS`, as a site would give it. `requests` has all that it asked any site for."""

    def __init__(self, process):
        self._process, self._ids, self._session, self._unread = process, itertools.count(1), {}, b""
        self.page, self.requests, self.complaints, self._is_loaded = b"", [], [], False
        target = self._ask("Target.createTarget", url="about:blank")["targetId"]
        self._session = {"sessionId": self._ask("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]}
        self._ask("Emulation.setDeviceMetricsOverride", width=360, height=740, deviceScaleFactor=2, mobile=True)
        for domain in ("Page", "Log", "Runtime", "Network", "Fetch"):
            self._ask(f"{domain}.enable")
        self._ask("Network.emulateNetworkConditions", offline=True, latency=0, downloadThroughput=0, uploadThroughput=0)

    def open(self, address):
        """Gives the page's text, once it has come to a verdict."""
        for each in ("about:blank", address):
            self._is_loaded = False
            self._ask("Page.navigate", url=each)
            while not self._is_loaded:
                self._next()
        return self.text

    def paste(self, text):
        self.run("document.querySelector('textarea').select(); document.querySelector('textarea').focus()")
        self._ask("Input.insertText", text=text)
        return self.text

    @property
    def text(self):
        return self.run(f"{_SETTLED}.then(() => document.body.innerText)")

    @property
    def facts(self):
        pairs = "[...document.querySelectorAll('dt')].map((each) => [each.innerText, each.nextSibling.innerText])"
        return [(name, values.split("\n")) for name, values in self.run(pairs)]

    def run(self, script):
        done = self._ask("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
        assert "exceptionDetails" not in done, done
        return done["result"].get("value")

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self._ask("Page.captureScreenshot", captureBeyondViewport=True)["data"]))

    def _send(self, method, **parameters):
        message = {"id": next(self._ids), "method": method, "params": parameters} | self._session
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        return message["id"]

    def _ask(self, method, **parameters):
        sent = self._send(method, **parameters)
        while (answer := self._next()).get("id") != sent:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def _next(self):
        while b"\0" not in self._unread:
            more = self._process.stdout.read1()
            assert more, "Chromium has ended."
            self._unread += more
        line, _end, self._unread = self._unread.partition(b"\0")
        match message := json.loads(line):
            case {"method": "Fetch.requestPaused", "params": {"requestId": request, "request": {"url": url}}}:
                self.requests.append(url)
                headers = [{"name": "Content-Type", "value": "text/html"}]
                answer = {"responseCode": 200, "responseHeaders": headers, "body": base64.b64encode(self.page).decode()}
                self._send("Fetch.fulfillRequest", requestId=request, **answer)
            case {"method": "Page.loadEventFired"}:
                self._is_loaded = True
            case {"method": "Log.entryAdded" | "Runtime.exceptionThrown" | "Page.javascriptDialogOpening"}:
                self.complaints.append(message["params"])
        return message


@contextmanager
def switched_on(profile):
    if not (chromium := shutil.which("chromium")) or os.name != "posix":
        pytest.skip("chromium is not installed")
    flags = [*_FLAGS, f"--user-data-dir={profile}", "--remote-debugging-pipe", *(["--no-sandbox"] * (not os.geteuid()))]
    on_its_pipes = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh"]  # it reads on 3, and writes on 4
    with subprocess.Popen([*on_its_pipes, chromium, *flags], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield Phone(process)
        finally:
            process.terminate()
