from pathlib import Path

import numpy as np
import pytest

import gridsight

LECTURE = Path(__file__).parent / "logs" / "episodes_lecture.txt"


@pytest.mark.parametrize(("lambda_", "values"), [(0, [-10, 3, 4, 10, 3]), (1, [-10, 8, 4, 10, -2])])
def test_lstd_on_the_lectures_episodes(lambda_, values):
    result = gridsight.learn(LECTURE, "lstd", lambda_=lambda_)
    assert [result.values[state] for state in "ABCDE"] == pytest.approx(values)
    assert np.array(result.system["A"]) @ list(result.values.values()) == pytest.approx(result.system["b"])
    assert len(result.working) == result.working_length == 12 + 5


def test_the_working_ends_with_each_states_equation():
    text = gridsight.learn(LECTURE, "lstd").to_text()
    assert "b(C) = −4" in text
    assert "(−1) × (−10) + 4 × 4 + (−3) × 10 = −4" in text


def test_the_working_gives_the_traces():
    assert gridsight.learn(LECTURE, "lstd", lambda_=0.5).working[2].result == "z(B) = 0.25, z(C) = 0.5, z(D) = 1"
