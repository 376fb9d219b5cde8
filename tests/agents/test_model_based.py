import numpy as np
import pytest

from gridsight.agents import ALGORITHMS
from gridsight.agents.base.learning import Moment
from gridsight.parts.experience import NO_ACTION, NO_CELL, Seen, Step
from gridsight.parts.model.counts import model_rows
from gridsight.parts.setup import Setup
from gridsight.parts.store import Store

A, B, C, D, E = range(5)
EAST, NORTH, EXIT = range(3)
LECTURE = [
    *[(B, EAST, C, -1), (C, EAST, D, -1), (D, EXIT, None, 10)] * 2,
    *[(E, NORTH, C, -1), (C, EAST, D, -1), (D, EXIT, None, 10)],
    *[(E, NORTH, C, -1), (C, EAST, A, -1), (A, EXIT, None, -10)],
]


def recorded(transitions, states, actions, gamma=1.0):
    algorithm = ALGORITHMS["model_based"].parse({})
    setup = Setup(actions, gamma, np.full(states, NO_CELL), Store())
    agent = algorithm.build(setup)
    for s, a, s_next, r in transitions:
        here, there = (Seen(state or 0, NO_CELL, False, np.nan, np.nan) for state in (s, s_next))
        step = Step(here, a, float(r), there, NO_ACTION, s_next is None, s_next is None)
        update = agent.learn(step)
    working = algorithm.working(agent, Moment(step, update, gamma, "s", "a", "s′", None))
    return agent, algorithm.estimate(agent, setup), working


def test_the_lectures_four_episodes():
    agent, estimate, working = recorded(LECTURE[:-1], 5, 3)
    assert "T̂ = 1/4 = 0.25" in working.lines[-1]
    agent, estimate, _ = recorded(LECTURE, 5, 3)
    assert estimate.values == pytest.approx([-10, 3, 4, 10, 3], abs=1e-12)
    assert np.isfinite(estimate.q).sum() == 5
    assert model_rows(agent.model) == [
        (A, EXIT, None, 1, 1, -10),
        (B, EAST, C, 2, 1, -1),
        (C, EAST, D, 3, 0.75, -1),
        (C, EAST, A, 1, 0.25, -1),
        (D, EXIT, None, 3, 1, 10),
        (E, NORTH, C, 2, 1, -1),
    ]
