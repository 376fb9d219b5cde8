from gridsight.engine.experiment import Experiment
from gridsight.lessons.rerun import from_the_start

WALL = {"step": 100, "set": {"world.map.0": "S#G"}}
WORLD = {"map": ["S.G", "..."], "legend": {"G": {"terminal": True, "reward": 1}}}
TAUGHT = {"world": WORLD, "edits": [WALL], "lesson": {"title": "A wall appears"}}


def rerun(*edits):
    return from_the_start(Experiment.parse(TAUGHT | {"edits": list(edits)}), list(Experiment.parse(TAUGHT).edits))


def test_an_untouched_lesson_stays_as_it_is():
    assert rerun(WALL) == Experiment.parse(TAUGHT)


def test_a_students_change_is_made_from_the_start_and_the_teachers_at_its_step():
    expected = Experiment.parse(TAUGHT | {"world": WORLD | {"gamma": 0.5}})
    gamma = {"world.gamma": 0.5}
    assert rerun(WALL, {"step": 900, "set": gamma, "moves": ">"}) == expected
    assert rerun(WALL, {"step": 100, "set": gamma}) == expected
    # A change before the teacher's drops it from the run, and it comes back.
    assert rerun({"step": 50, "set": gamma}) == expected
