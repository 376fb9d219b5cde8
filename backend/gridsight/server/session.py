"""One visitor's run: answers their messages, and sends frames as fast as they draw them."""

import secrets
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gridsight.engine.config import Config
from gridsight.engine.drawing import with_marks, with_size, with_tiles
from gridsight.engine.experiment import Experiment
from gridsight.engine.link import from_link
from gridsight.engine.load import from_json, from_preset
from gridsight.engine.results import RunResult
from gridsight.engine.switching import with_settings
from gridsight.engine.timeline import Run
from gridsight.errors import InputError
from gridsight.lessons import syllabus
from gridsight.lessons.rerun import from_the_start
from gridsight.server import messages, worksheet
from gridsight.server.compiler import Compiler
from gridsight.server.goals import goal_for
from gridsight.server.homework import hides_exact, without_exact
from gridsight.server.parking import Parking
from gridsight.server.player import Errand, Player
from gridsight.server.repeater import Repeater
from gridsight.server.wire import as_frame, as_text
from gridsight.view.viewer import View, Viewer, describe
from gridsight.world.presets import DEFAULT, presets
from gridsight.world.spec import MAX_SIDE

FRAME_SECONDS = 1 / 32
UNACKNOWLEDGED_FRAMES = 2
_UNMENTIONED_REPLAY_SECONDS = 0.2
_MOST_DEFERRED = 1000
_COMPILING = "Compiling the learning loop. This happens once, and takes some seconds."


class Session:
    def __init__(self, send: Callable[[str | bytes], None], compiler: Compiler, parking: Parking) -> None:
        self._send, self._compiler, self._parking = send, compiler, parking
        self._token = secrets.token_urlsafe(16)
        self._opened: tuple[Viewer, Player] | None = None
        self._repeater: Repeater | None = None
        self._view = View()
        self._rate: float | None = 10.0
        self._revision = 0
        self._hides_exact = False
        self._described: Config | None = None
        self._deferred: deque[messages.Message] = deque()
        self._unacknowledged = 0
        self._stale = False
        self._just_asked = False
        """A command is answered with a frame before any more steps are taken."""
        self._next_frame = 0.0

    def greet(self) -> None:
        listed = [
            {key: getattr(each, key) for key in ("name", "title", "source", "rules")} for each in presets().values()
        ]
        self._say("hello", token=self._token, presets=listed, lessons=syllabus(), max_side=MAX_SIDE)

    def close(self) -> None:
        self._stop_seeds()
        if self._opened:
            self._parking.park(self._token, self._opened[0], self._opened[1].playing)

    def receive(self, text: str | None) -> None:
        try:
            self._answer(messages.read_message(text))
        except messages.BadMessage as error:
            self._refuse(error.id, error)

    def seconds_until_due(self) -> float | None:
        """How long until `work` has something to do; None if not before a message comes."""
        if not self._opened or self._view.hidden:
            return None
        viewer, player = self._opened
        waits = [player.seconds_until_due(self._rate), self._repeater.seconds_until_due() if self._repeater else None]
        if self._unacknowledged < UNACKNOWLEDGED_FRAMES and self._stale:
            waits.append(max(0.0, self._next_frame - time.perf_counter()))
        elif any(monitor.waiting for monitor in viewer.monitors):
            waits.append(FRAME_SECONDS)
        return min((wait for wait in waits if wait is not None), default=None)

    def work(self) -> None:
        if not self._opened or self._view.hidden:
            return
        viewer, player = self._opened
        if self._repeater and not self._repeater.seconds_until_due():
            self._report_seeds(self._repeater, None)
        if player.replaying:
            self._replay(viewer, player)
            return
        if not self._just_asked and player.seconds_until_due(self._rate) == 0:
            player.tick(self._rate)
            self._stale = True
        self._just_asked = False
        self._announce_changes(player.run)
        self._report(player)
        self._stale |= any(monitor.has_news for monitor in viewer.monitors)
        now = time.perf_counter()
        if self._stale and self._unacknowledged < UNACKNOWLEDGED_FRAMES and now >= self._next_frame:
            moving = player.seconds_until_due(self._rate) is not None
            state = {
                "revision": self._revision,
                "playing": player.playing,
                "goal": player.goal,
                "rate": player.measured_rate if moving else 0,
            }
            self._send(as_frame(self._shown("frame", viewer.frame(self._view, hurried=moving) | state)))
            self._stale, self._unacknowledged = False, self._unacknowledged + 1
            self._next_frame = max(self._next_frame + FRAME_SECONDS, now + FRAME_SECONDS / 2)

    def _answer(self, message: messages.Message) -> None:
        try:
            self._handle(message)
        except InputError as error:
            self._refuse(message.id, error)

    def _handle(self, message: messages.Message) -> None:
        match message:
            case messages.Ack():
                self._unacknowledged = max(0, self._unacknowledged - 1)
                return
            case messages.Speed():
                self._rate = message.rate
            case messages.SetView():
                self._view, self._stale = message, True
                return
            case messages.StopSeeds():
                self._stop_seeds()
                return
            case messages.Open():
                self._open(message)
            case _ if not self._opened:
                raise InputError("No experiment is open yet.")
            case _ if self._opened and self._opened[1].replaying and self._must_wait(message):
                # Acting now would branch off early, and drop the later edits.
                if len(self._deferred) >= _MOST_DEFERRED:
                    raise InputError("The run is still being replayed.")
                self._deferred.append(message)
            case _ if self._opened:
                player = self._opened[1]
                self._command(message, player)
                self._report(player)
        self._stale, self._just_asked, self._next_frame = True, True, 0.0

    def _must_wait(self, message: messages.Message) -> bool:
        """During a replay, another destination takes over at once, unless something was asked for at this one."""
        if isinstance(message, messages.Seek | messages.Back):
            return bool(self._deferred)
        return not isinstance(message, messages.Pause | messages.Reset)

    def _command(self, message: messages.Message, player: Player) -> None:
        run, config = player.run, player.run.stage.config
        match message:
            case messages.Edit():
                self._change(player.viewer, with_settings(config, message.set), message)
            case messages.Paint():
                self._change(player.viewer, with_tiles(config, message.cells, message.tile, message.only), message)
            case messages.Mark():
                self._change(player.viewer, with_marks(config, message.path, message.cells, message.value), message)
            case messages.Resize():
                self._change(player.viewer, with_size(config, message.rows, message.cols), message)
            case messages.Play():
                player.play()
            case messages.RunUntil():
                player.play(Errand(goal_for(run, message.until, message.count), message.id, message.seconds))
            case messages.Seek() | messages.Back():
                player.seek(message.step) if isinstance(message, messages.Seek) else player.back()
                if not player.replaying:
                    self._finish_replay(player)
            case messages.Pause():
                interrupted = player.replaying
                player.pause()
                if interrupted:
                    self._mention_edits_to_come(run.experiment, run.steps)
                    self._finish_replay(player)
            case messages.Step():
                player.step()
            case messages.Move():
                player.viewer.move(message.action)
                self._describe(describe(run.experiment, run.stage.config), run.stage.config, run.steps, message.id)
            case messages.Reset():
                seed = run.experiment.seed if message.seed is None else message.seed
                again = from_the_start(run.experiment, message.script) if message.script else run.experiment.folded()
                self._start(replace(again, seed=seed), 0, message)
            case messages.SetLesson():
                taught = replace(run.experiment, lesson=message.lesson)
                self._describe(describe(taught, config), config, run.steps, message.id)
                run.experiment = taught
                player.viewer.forget_what_was_shown()
            case messages.Results():
                self._say("results", id=message.id, results=RunResult.of(run).to_dict())
            case messages.Learn():
                if self._await_compiler(worksheet.variants(message)):
                    self._say_status("ready")
                self._say("worksheet", id=message.id, **worksheet.learned(message, self._say_status))
            case messages.Seeds():
                repeater = Repeater(run.experiment, message.seeds, message.steps)
                self._stop_seeds()
                self._report_seeds(repeater, message.id)
            case messages.Record():
                self._say("recording", id=message.id, **worksheet.recorded(run, message))

    def _stop_seeds(self) -> None:
        if self._repeater:
            self._repeater.stop()

    def _report_seeds(self, repeater: Repeater, answers: int | None) -> None:
        report = repeater.report()
        self._repeater = repeater if report["running"] else None
        self._say("seeds", id=answers, **report)

    def _open(self, message: messages.Open) -> None:
        if sum(source is not None for source in (message.link, message.file, message.preset)) > 1:
            raise InputError("Open a link, a file or a preset, and not several.")
        text, step = (message.file, 0) if message.link is None else from_link(message.link)
        experiment = from_preset(message.preset or DEFAULT) if text is None else from_json(text)
        self._start(experiment, step, message, self._parking.take(message.token, experiment, step))

    def _start(
        self, experiment: Experiment, step: int, message: messages.Message, viewer: Viewer | None = None
    ) -> None:
        present = viewer.run.stage.config if viewer and viewer.run.steps >= step else experiment.config_at(step)
        step = max(step, viewer.run.steps) if viewer else step
        self._describe(describe(experiment, present), present, step, message.id)
        while self._deferred:
            self._refuse(self._deferred.popleft().id, InputError("Another run was opened before this could be done."))
        self._await_compiler(experiment.variants())
        viewer = viewer or Viewer(Run(experiment))
        viewer.forget_what_was_shown()
        if self._opened:
            self._opened[1].pause()
            self._report(self._opened[1])
        self._opened = viewer, Player(viewer, step)
        if not self._opened[1].replaying:
            self._say_status("ready")
        self._mention_edits_to_come(experiment, step)

    def _mention_edits_to_come(self, experiment: Experiment, step: int) -> None:
        if not experiment.lesson and (ahead := experiment.edits_after(step)):
            self._say("notice", text=f"Edits still to come as this run plays: {ahead:,}. Reset makes them all at once.")

    def _change(self, viewer: Viewer, config: Config, message: messages.Message) -> None:
        run = viewer.run
        # Described first, since a change that no link could hold is refused.
        description = describe(run.edited(config), config)
        if self._await_compiler({agent.variant for agent in config.agents}):
            self._say_status("ready")
        viewer.change(config)
        self._describe(description, run.stage.config, run.steps, message.id)
        # The frames in flight are of the old world, and the page will not draw them.
        self._unacknowledged = min(self._unacknowledged, UNACKNOWLEDGED_FRAMES - 1)

    def _replay(self, viewer: Viewer, player: Player) -> None:
        viewer.observe(hurried=True)
        player.tick(None)
        if not player.replaying:
            self._finish_replay(player)
        elif time.perf_counter() >= max(self._next_frame, player.replaying_since + _UNMENTIONED_REPLAY_SECONDS):
            self._next_frame = time.perf_counter() + 0.1
            done, goal = player.run.steps, player.replay_to
            self._say_status("replaying", f"Replaying: step {done:,} of {goal:,}.", done / goal)

    def _finish_replay(self, player: Player) -> None:
        player.run.notices.clear()
        self._stale, self._next_frame = True, 0.0
        self._say_status("ready")
        self._announce_changes(player.run)
        while self._deferred and not player.replaying:
            self._answer(self._deferred.popleft())

    def _report(self, player: Player) -> None:
        while player.reports:
            self._say("ran", **player.reports.pop(0))

    def _announce_changes(self, run: Run) -> None:
        """Playing through an experiment's own edits changes the config too."""
        config = run.stage.config
        if config is not self._described and config != self._described:
            self._describe(describe(run.experiment, config), config, run.steps, None)
        self._described = config
        if run.notices:
            # As one message, since the page shows only the newest.
            self._say("notice", text=" ".join(dict.fromkeys(run.notices)))
        run.notices.clear()

    def _await_compiler(self, variants: set[str]) -> bool:
        if lacking := self._compiler.lacks(variants):
            self._say_status("compiling", _COMPILING)
            self._compiler.wait_for(variants)
        return bool(lacking)

    def _describe(self, description: dict[str, Any], config: Config, steps: int, answers: int | None) -> None:
        self._revision, self._described = self._revision + 1, config
        self._hides_exact = hides_exact(description)
        self._say("experiment", id=answers, revision=self._revision, steps=steps, **description)

    def _say_status(self, phase: str, text: str = "", progress: float | None = None) -> None:
        self._say("status", phase=phase, text=text, progress=progress)

    def _refuse(self, answers: int | None, error: InputError) -> None:
        self._say("error", id=answers, message=str(error), path=error.path)

    def _say(self, kind: str, **fields: Any) -> None:
        self._send(as_text({"type": kind, **self._shown(kind, fields)}))

    def _shown(self, kind: str, fields: dict[str, Any]) -> dict[str, Any]:
        return without_exact(kind, fields) if self._hides_exact else fields
