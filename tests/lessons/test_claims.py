"""What each lesson's explanation says, and what its things to try promise. A test is named after its lesson."""

import numpy as np
import pytest

from gridsight.lessons import lessons
from gridsight.view.layers import layers_of
from tests.lessons.classroom import Classroom, usually


@pytest.fixture
def lesson(request):
    return Classroom(request.node.name.removeprefix("test_").replace("_", "-"))


@pytest.mark.parametrize("name", lessons())
def test_every_lesson_has_a_test_and_shows_what_its_agents_have(name):
    experiment = lessons()[name]
    assert f"test_{name.replace('-', '_')}" in globals()
    for agent in experiment.base.agents:
        assert experiment.lesson.layer in [layer.name for layer in layers_of(agent, experiment.base)]


def test_value_iteration(lesson):
    assert (lesson.measure(lambda planner: (planner.reading.values > 0).sum()) == 4).all()
    for figure, cell in {"0.78": (0, 2), "0.52": (0, 1), "0.43": (1, 2)}.items():
        lesson.says(figure, lesson.values(*cell))
    assert (lesson.again(steps=5).values(2, 0) == 0).all()
    assert (lesson.again(steps=6).values(2, 0) > 0).all()
    lesson.says("0.49", lesson.again(steps=100).values(2, 0))


def test_model_based(lesson):
    model, td = lesson.error
    assert usually(model < td / 2)
    lesson.says("0.07", model, rel=0.15)
    lesson.says("0.28", td, rel=0.05)
    hasty = lesson.again({"agents.1.alpha": 0.5}).error[1]
    assert usually((model < hasty) & (hasty < td))


def test_direct_evaluation(lesson):
    left, middle, bottom = lesson.values(1, 0), lesson.values(1, 1), lesson.values(2, 1)
    assert (left[0, 0], bottom[0, 0]) == pytest.approx((10, 4.3), abs=0.05)
    lesson.says("5", [lesson.exact(1, 0), lesson.exact(2, 1)])
    assert usually(abs(left[0] - bottom[0]) > 0.5)
    np.testing.assert_allclose([left[1], bottom[1]], [middle[1], middle[1]], atol=1e-6)
    assert (lesson.again(episodes=1000).error < 0.6).all()


def test_moving_average(lesson):
    fast, slow, plain_mean = lesson.error
    assert usually((slow < fast) & (fast < plain_mean))
    lesson.says("0.05", slow, rel=0.2)
    lesson.says("0.8", plain_mean)
    fast, slow, plain_mean = lesson.again(steps=2050).error
    assert (2 * fast < np.minimum(slow, plain_mean)).all()


def test_off_policy(lesson):
    lesson.says("−0.3", lesson.returns(last=1000))
    lesson.says("0.49", lesson.greedy)
    lesson.says("0.49", lesson.best)
    assert (lesson.error < 0.05).all()
    assert (abs(lesson.again({"agents.0.algorithm": "sarsa"}).values(2, 0)) < 0.1).all()


def test_cliff(lesson):
    q_learning, sarsa = lesson.greedy
    lesson.says("13", -q_learning)
    assert (sarsa < q_learning).all()
    q_learning, sarsa = lesson.returns(last=2000)
    lesson.says("−50", q_learning, rel=0.1)
    lesson.says("−21", sarsa, rel=0.1)


def test_exploration(lesson):
    (random, curious), (random_half, curious_half) = lesson.regret, lesson.again(steps=5000).regret
    lesson.says("8,300", random, rel=0.05)
    lesson.says("750", curious, rel=0.05)
    assert usually(random > 1.9 * random_half)
    assert usually(curious < 1.2 * curious_half)
    np.testing.assert_allclose(lesson.greedy.mean(axis=1), [0.9, lesson.best])
    timid = lesson.again({"agents.0.explore.epsilon": 1, "agents.1.explore.k": 1})
    np.testing.assert_allclose(timid.greedy[0], lesson.best)
    assert usually(timid.greedy[1] < lesson.best - 0.1)
    assert (lesson.again({"agents.1.explore.k": 20}).regret[1] > 3 * curious).all()


def test_features_generalise(lesson):
    table, features = lesson.greedy
    np.testing.assert_allclose(features, lesson.best)
    never_ending = -0.02 / (1 - 0.95)
    np.testing.assert_allclose(table, never_ending, atol=1e-3)
    np.testing.assert_allclose(lesson.again(steps=10_000).greedy, lesson.best)


def test_features_mislead(lesson):
    left, right = lesson.values(0, 3), lesson.values(0, 5)
    lesson.says("0.28", [lesson.exact(0, 3), *left[0]])
    lesson.says("1", [lesson.exact(0, 5), *right[0]])
    lesson.says("0.9", left[1], rel=0.1)
    assert (left[1] == right[1]).all()
    assert usually(lesson.values(0, 0)[1] > 3 * lesson.exact(0, 0))
    assert (lesson.again(steps=200_000).error[1] > 0.2).all()
    assert (lesson.again({"agents.1.features.per_side": 9}).error < 0.01).all()


def test_least_squares(lesson):
    lesson.says("−0.17", lesson.values(0, 0)[0], rel=0.15)
    for col, side in {0: -1, 5: 1, 9: -1}.items():
        assert (np.sign(lesson.values(0, col)[0] - lesson.exact(0, col)) == side).all()
    lesson.says("0.11", lesson.error[0])
    lesson.says("0.11", lesson.again(episodes=3000).error[0])
    lesson.says("0.03", lesson.error[1])
    assert (lesson.again({"agents.1.features.degree": 4}).error[1] < lesson.error[1]).all()


def test_irrelevant_variable(lesson):
    lesson.says("27", lesson.episodes[0], rel=0.05)
    lesson.says("270", lesson.episodes[1], rel=0.05)
    table, features = lesson.greedy
    assert (table < 2 * lesson.best).all()
    np.testing.assert_allclose(features, lesson.best)
    np.testing.assert_allclose(lesson.again(steps=30_000).greedy, lesson.best, rtol=0.02)
    assert (lesson.again({"sensor.values": 2}).episodes > 190).all()


def test_memory(lesson):
    reacts, remembers = lesson.lengths(last=300)
    lesson.says("35", reacts, rel=0.1)
    lesson.says("5", remembers)
    assert (lesson.greedy[0] < 3 * lesson.greedy[1]).all()
    assert (lesson.again({"agents.1.memory.length": 6}).lengths(last=100)[1] > 25).all()
    np.testing.assert_allclose(lesson.again({"sensor": "exact"}).greedy, lesson.best, rtol=0.05)
