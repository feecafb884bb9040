"""A server and a browser, for page tests and page benchmarks."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from weakref import WeakKeyDictionary

from playwright.sync_api import expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

expect.set_options(timeout=60_000)

_IDLE = """() => document.querySelector('[data-test-script-state="notRunning"]')
    && document.querySelector('[data-testid="stMain"] [data-testid="stElementContainer"]')
    && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]')"""

RUNS = WeakKeyDictionary()  # for each page that is watched


class Runs:
    """Follows a page's websocket. The page looks idle until the server starts a requested run."""

    def __init__(self, page):
        self.requested = 0
        self.state = "finished"
        page.on("websocket", self._follow)

    def _follow(self, websocket):
        websocket.on("framesent", self._sent)
        websocket.on("framereceived", self._received)

    def _sent(self, frame):
        if BackMsg.FromString(frame).HasField("rerun_script"):
            self.requested += 1
            self.state = "requested"

    def _received(self, frame):
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):  # sent at the start of every run
            self.state = "running"
        elif (
            self.state == "running"
            and message.HasField("script_finished")
            and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
        ):
            self.state = "finished"


@contextmanager
def served(*options):
    """The address and process of `incparse app` with these options."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "incparse", "app", "--no-browser", "--port", str(port)]
    process = subprocess.Popen([*command, *options], stdout=subprocess.DEVNULL)
    try:
        _wait_for(port, process)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


def _wait_for(port, process):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)
    raise RuntimeError("incparse app did not start")


@contextmanager
def chromium():
    """The system's Chromium if there is one, or else Playwright's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        try:
            yield browser
        finally:
            browser.close()


def settle(page):
    """Wait until the page's script has run, after opening it or after using a widget."""
    deadline = time.monotonic() + 120
    for _ in range(2):
        page.wait_for_timeout(200)
        while page in RUNS and RUNS[page].state != "finished":
            assert time.monotonic() < deadline, "the page's run did not finish"
            page.wait_for_timeout(50)
        page.wait_for_function(_IDLE, timeout=120_000)
