"""The chance of each observation in each cell, as a matrix."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from gridsight.parts.sensors.exact import Exact, SensorSettings
from gridsight.parts.sensors.sensor import Sensor

MOST_UNCERTAIN_STATES = 1024
_MOST_SIGHTINGS = 50_000
_NEGLIGIBLE = 1e-9
_STATES_AT_ONCE = 64


def sightings(settings: SensorSettings, sensor: Sensor, states: int) -> Any:
    """Sparse, by [true cell, state]; None if there would be too many entries to work with."""
    if type(settings) is Exact:
        cells = len(sensor.state_of)
        return csr_array((np.ones(cells), sensor.state_of, np.arange(cells + 1)), (cells, states))
    if states > MOST_UNCERTAIN_STATES:
        return None

    def chances_from(first: int) -> Any:
        # An imagined agent whose action names the state that it sees, or with its last action any other state.
        names = np.eye(states, _STATES_AT_ONCE, -first)
        names = np.column_stack([names, 1 - names.sum(axis=1)])
        return settings.policy_by_cell(sensor, lambda seen, points: names[seen])[:, :-1]

    chances = np.hstack([chances_from(first) for first in range(0, states, _STATES_AT_ONCE)])[:, :states]
    chances[chances < _NEGLIGIBLE] = 0
    matrix = csr_array(chances / np.maximum(chances.sum(axis=1, keepdims=True), _NEGLIGIBLE))
    return matrix if matrix.nnz <= _MOST_SIGHTINGS else None
