"""Runs whose socket has dropped, kept for a while so that a reload need not replay them."""

import threading
import time
from typing import NamedTuple

from gridsight.engine.experiment import Experiment
from gridsight.view.viewer import Viewer

KEPT_SECONDS = 600
MOST_KEPT = 16


class _Parked(NamedTuple):
    viewer: Viewer
    was_playing: bool
    since: float


class Parking:
    def __init__(self) -> None:
        self._runs: dict[str, _Parked] = {}
        self._lock = threading.Lock()

    def park(self, token: str, viewer: Viewer, was_playing: bool) -> None:
        with self._lock:
            now = time.monotonic()
            recent = [item for item in self._runs.items() if now - item[1].since < KEPT_SECONDS]
            self._runs = dict([*recent, (token, _Parked(viewer, was_playing, now))][-MOST_KEPT:])

    def take(self, token: str | None, experiment: Experiment, step: int) -> Viewer | None:
        """The run, if it is the one asked for. One that was playing is a little past the step in its address."""
        with self._lock:
            parked = self._runs.pop(token or "", None)
        if not parked or parked.viewer.run.experiment != experiment:
            return None
        steps = parked.viewer.run.steps
        return parked.viewer if steps <= step or parked.was_playing else None
