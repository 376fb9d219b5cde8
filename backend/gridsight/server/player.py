"""Moves a run forward in real time: at a set rate, flat out, to the end of an episode, or to a link's step."""

import time

from gridsight.engine.experiment import MAX_STEPS
from gridsight.engine.pace import Pace
from gridsight.engine.timeline import Run

SLICE_SECONDS = 0.008
"""The longest that a message waits for the loop."""
_REPLAY_POINTS = 100
_RATE_WINDOW = 0.5


class Player:
    def __init__(self, run: Run, replay_to: int = 0) -> None:
        self.run = run
        self.playing = False
        self.replay_to = replay_to
        self.measured_rate = 0.0
        self._episodes: int | None = None
        self._pace = Pace(SLICE_SECONDS)
        self._owed = 0.0
        self._clock = time.perf_counter()
        self._window = self._clock, run.steps

    @property
    def replaying(self) -> bool:
        return self.run.steps < self.replay_to

    def play(self, one_episode: bool = False) -> None:
        self.playing, self._owed, self._clock = True, 1.0, time.perf_counter()
        self._episodes = self._episodes_done() + 1 if one_episode else None
        self._window = self._clock, self.run.steps

    def pause(self) -> None:
        self.playing, self.replay_to, self.measured_rate = False, 0, 0.0

    def seconds_until_due(self, rate: float | None) -> float | None:
        """None when there is nothing to do. A converged planner stays playing, so that an edit sets it going again."""
        if self.replaying:
            return 0.0
        if not self.playing or (self.run.idle and self._episodes is None and not self._halted()):
            return None
        if rate is None or self._episodes is not None:
            return 0.0
        return max(0.0, self._clock + max((1 - self._owed) / rate, SLICE_SECONDS) - time.perf_counter())

    def tick(self, rate: float | None) -> None:
        """Take the steps that are due, or a slice of them."""
        if self.replaying:
            with self._pace.slice(min(self.replay_to - self.run.steps, 1 + self.replay_to // _REPLAY_POINTS)) as count:
                self.run.advance(count)
            return
        with self._pace.slice(MAX_STEPS if rate is None or self._episodes is not None else self._due(rate)) as count:
            self.run.advance(count, until_idle=True, episodes=self._episodes)
        self._owed = max(0.0, self._owed - count)
        self._measure()
        lead = self.run.stage.runners[0]
        if self._halted() or (self._episodes is not None and (lead.idle or self._episodes_done() >= self._episodes)):
            self.pause()

    def _due(self, rate: float) -> int:
        now = time.perf_counter()
        # Time spent waiting, or at another rate, is not made up for.
        self._owed = min(self._owed + (now - self._clock) * rate, 1 + rate * 0.1)
        self._clock = now
        return int(self._owed + 1e-6)

    def _measure(self) -> None:
        now, (then, steps) = time.perf_counter(), self._window
        if now - then >= _RATE_WINDOW:
            self.measured_rate, self._window = (self.run.steps - steps) / (now - then), (now, self.run.steps)

    def _episodes_done(self) -> int:
        return int(self.run.stage.runners[0].setup.status.episodes)

    def _halted(self) -> bool:
        return self.run.idle and any(runner.halted for runner in self.run.stage.runners)
