import numpy as np
import pytest

from gridsight.engine.drawing import with_tiles
from gridsight.world.spec import Tile
from tests.stepping import LECTURE, Watched, taught
from tests.worlds import learned, preset_world, small

DIRECT = {"algorithm": "direct_evaluation"}


def test_the_lectures_four_episodes():
    assert taught(DIRECT, LECTURE).values == pytest.approx([-10, 8, 4, 10, -2])


@pytest.mark.parametrize(("first_visit", "value"), [(False, -2), (True, -3)])
def test_three_moves_from_one_cell(first_visit, value):
    episode = [("A", 0, -1), ("A", 1, -1), ("A", 0, -1)]
    assert taught(DIRECT | {"first_visit": first_visit}, [episode, episode]).values[0] == pytest.approx(value)


def test_a_cell_without_a_return_is_null():
    world = small(".S.G", actions=["E"])
    assert learned(world, DIRECT, 1).to_dict()["values"] == [[None, None, None, 0]]
    assert learned(world, DIRECT, 2).to_dict()["values"] == [[None, 0.9, 1, 0]]


def test_a_cut_episode_is_completed_with_the_estimate_and_counted():
    watched = Watched(small("S", step_reward=1, max_steps=2, gamma=0.5), DIRECT | {"first_visit": True}, 4)
    assert watched.learner.reading.values[0] == pytest.approx((1.5 + (1.5 + 0.25 * 1.5)) / 2)
    assert watched.scores() == {"Episodes cut short": 2}
    assert r"0.5^{2} × 1.5 \text{(its own estimate, at the cut)} = \sample{1.875}" in watched.update_line()


def test_it_learns_where_episodes_never_end():
    world = preset_world("teleport_5x5")
    watched = Watched(world, DIRECT, 500_000)
    np.testing.assert_allclose(watched.learner.reading.values, watched.learner.target.values, atol=0.2)


def test_an_episode_that_an_edit_abandons_is_dropped_and_counted():
    watched = Watched(small("S..G/S..G", actions=["E"]), DIRECT, 1)
    row = watched.learner.cell // 4
    watched.run.change(with_tiles(watched.run.stage.config, [(row, 1)], Tile(terminal=True, reward=5.0)))
    watched.run.advance(100)
    assert watched.learner.reading.values[4 * row] == 5
    assert watched.scores() == {"Episodes dropped": 1}


@pytest.mark.parametrize("steps", [30, 50_000])
def test_the_inspector_lists_a_cells_returns_newest_first(steps):
    watched = Watched(small("SG", gamma=1, step_reward=-1), DIRECT | {"first_visit": True}, steps * 3)
    returns = learned(small("SG", gamma=1, step_reward=-1), DIRECT, steps * 3).returns
    *listed, _, mean = watched.panel("Sampled returns", 0)["rows"]
    assert [G for _, G in listed] == returns[:-9:-1].tolist()
    assert mean == [f"mean of all {watched.learner.episodes:,}", watched.learner.reading.values[0]]
    assert watched.layer("samples").cells[0] == returns[-1]


def test_the_update_line_waits_and_then_works_the_return_out():
    watched = Watched(small("S..G", actions=["E"]), DIRECT, 5)
    assert "Steps waiting: 2 " in watched.update_line()
    watched.run.advance(1)
    assert r"G = 0.9^{2} × 1 = \sample{0.81}" in watched.update_line()
    assert r"\new{0.81} = (1 × \old{0.81} + \sample{0.81}) / 2" in watched.update_line()
