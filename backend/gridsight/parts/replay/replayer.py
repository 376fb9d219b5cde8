"""After each real step, stored steps go through the learner's own rule again."""

from typing import Any, NamedTuple

from gridsight.arrays import Floats
from gridsight.jit import compiled
from gridsight.parts.experience import Step, Update, runs_away, step_in
from gridsight.parts.replay.buffer import Buffer
from gridsight.parts.replay.drawing import FORWARD, PRIORITY, Drawer


@compiled
class Replayer(NamedTuple):
    on: bool
    updates: int
    student: Any  # The agent, with the same values but traces of its own, so that the live episode's are left alone.
    buffer: Buffer
    drawer: Drawer
    carry: float  # γλ going backward, and otherwise 0.
    cuts: bool  # Nothing is carried back past an action that is not greedy.
    before: Floats  # The real step's weights as it left them, for the update line. Empty for a table.

    def keep_for_replay(self, step: Step, update: Update, cell: int, outcome: int, onward: int) -> None:
        self.note_surprise(self.buffer.store_step(step, cell, outcome, onward), update)
        values = self.student[0]
        for number in range(values.term_count(step.state, step.action) if len(self.before) else 0):
            weight = values.term(step.state, step.action, number)[0]
            self.before[weight] = values.weights[weight]

    def replay_steps(self, runaway: float) -> bool:
        """Whether the estimates ran away."""
        drawer, cursor, values = self.drawer, self.drawer.cursor, self.student[0]
        for _ in range(drawer.draw_replays(self.buffer, self.updates)):
            draw = drawer.coming_draw(0)
            cursor.drawn += 1
            if draw.opens:
                cursor.carried = 0.0
                if drawer.order == FORWARD:
                    self.student.traces.wipe()
            s, a, r, s_next, a_next, ended, last = step_in(self.buffer.ring[draw.slot])
            cut = self.cuts and values.value(s, a) < values.row(s).highest()
            # Going backward, the λ-return is the one-step sample + γλ × what the later step has yet to learn.
            update = self.student.learn(
                Step(s, a, r + cursor.carried if self.carry else r, s_next, a_next, ended, last)
            )
            cursor.carried = 0.0 if cut else self.carry * (update.sample - update.new)
            self.note_surprise(draw.slot, update)
            if runs_away(update, runaway):
                return True
        return False

    def note_surprise(self, slot: int, update: Update) -> None:
        self.buffer.ring[slot].surprise = surprise = abs(update.sample - update.old)
        if self.drawer.order == PRIORITY:
            self.drawer.priorities.prioritise(slot, surprise)
