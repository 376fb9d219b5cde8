"""Starting a real browser, and the command beside it."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

import gridsight


def environment():
    """For a child process that must import the same gridsight as the tests."""
    return os.environ | {"PYTHONPATH": str(Path(gridsight.__file__).parents[1])}


@contextmanager
def chromium():
    """GRIDSIGHT_CHROMIUM, or the one on PATH, or else Playwright's own."""
    with sync_playwright() as playwright:
        path = os.environ.get("GRIDSIGHT_CHROMIUM") or shutil.which("chromium")
        with playwright.chromium.launch(executable_path=path) as browser:
            yield browser
