"""Starting the real server and a real browser."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from playwright.sync_api import sync_playwright

import gridsight

START_SECONDS = 60


@contextmanager
def server():
    """Serves on a free loopback port, and yields the page's address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}/"
    process = subprocess.Popen([sys.executable, "-m", "gridsight", "serve", "--port", str(port)], env=environment())
    try:
        _await_health(url, process)
        yield url
    finally:
        process.terminate()
        process.wait()


def environment():
    """For a child process that must import the same gridsight as the tests."""
    return os.environ | {"PYTHONPATH": str(Path(gridsight.__file__).parents[1])}


def _await_health(url, process):
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(url + "health", trust_env=False).is_success:
                return
        time.sleep(0.1)
    raise RuntimeError("the server did not start")


@contextmanager
def chromium():
    """GRIDSIGHT_CHROMIUM, or the one on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        path = os.environ.get("GRIDSIGHT_CHROMIUM") or shutil.which("chromium")
        with playwright.chromium.launch(executable_path=path) as browser:
            yield browser
