"""From the true cell, through the sensor and the memory, to the state that a learner is given."""

from typing import Any, NamedTuple

import numpy as np

from gridsight.engine.witness import Witness, new_witness
from gridsight.jit import compiled, loop
from gridsight.parts.experience import SEEN_FIELDS, Seen, keep_seen
from gridsight.parts.memory.filter import Filter, believe, no_filter, present_entries
from gridsight.parts.memory.history import Histories, history_after, no_histories
from gridsight.parts.memory.kind import MemorySettings
from gridsight.parts.sensors import Exact, SensorSettings
from gridsight.parts.sensors.sensor import Sensor
from gridsight.parts.setup import Setup

PLAIN, SENSED, REACTIVE, HISTORY, BELIEF = range(5)
"""The first two have a state for each cell, and so need no witness."""


@compiled
class Perception(NamedTuple):
    kind: int
    sensor: Sensor
    witness: Witness
    observed: Any  # What the sensor last told a memory.
    histories: Histories
    bayes: Filter

    def perceive(self, cell: int, action: int) -> Seen:
        """The state on coming to `cell` by `action`, which may also be BEGAN or EDITED."""
        if self.kind == PLAIN:
            return self.sensor.truth(cell)
        seen = self.sensor.sense(cell)
        if self.kind == SENSED:
            return seen
        if self.kind == BELIEF:
            keep_seen(self.observed, seen)
            likeliest = believe(self.bayes, self.sensor, action, seen)
            self.witness.note_state(cell, _believed_state(self.bayes, self.witness.even_share(cell)))
            return Seen(likeliest, seen.cell, seen.exit, float(self.bayes.tally.slot), seen.x)
        if self.kind == HISTORY:
            keep_seen(self.observed, seen)
            state = history_after(self.histories, action, seen.id, seen.cell, seen.exit)
            seen = Seen(state, seen.cell, seen.exit, seen.y, seen.x)
        self.witness.note_state(cell, seen.id)
        return seen


@loop
def _believed_state(bayes: Filter, share: float) -> int:
    """The state that far through the belief. Values are linear in the belief, so such samples average out right."""
    entry, end = present_entries(bayes)
    while share >= bayes.beliefs.amounts[entry] and entry + np.uint64(1) < end:
        share -= bayes.beliefs.amounts[entry]
        entry += np.uint64(1)
    return int(bayes.beliefs.features[entry])


def new_perception(setup: Setup, sensor: SensorSettings, memory: MemorySettings) -> Perception:
    reactive = PLAIN if isinstance(sensor, Exact) else SENSED if sensor.observes_cells else REACTIVE
    kind = {"history": HISTORY, "belief": BELIEF}.get(memory.kind, reactive)
    witness, observed = new_witness(setup, kind > SENSED), setup.store.record("observed", **SEEN_FIELDS)
    perception = Perception(kind, sensor.build(setup), witness, observed, no_histories(setup), no_filter(setup))
    return perception._replace(**memory.fields(setup))
