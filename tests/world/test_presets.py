import json
from pathlib import Path
from statistics import median

import pytest

import gridsight
from gridsight.world.presets import DEFAULT, presets

ROOT = Path(__file__).parents[2]
CASES = sorted((ROOT / "tests" / "cases").glob("*.json"))


def test_the_default_comes_first():
    assert next(iter(presets())) == DEFAULT


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_each_textbook_case_is_a_preset_with_the_same_world(case):
    assert presets()[case.stem].experiment["world"] == json.loads(case.read_bytes())["experiment"]["world"]


@pytest.mark.parametrize("name", presets())
def test_each_preset_runs_and_is_in_the_manual(name):
    assert gridsight.run(name, steps=3).agents[0].steps == 3
    assert f"| `{name}` |" in (ROOT / "docs" / "commands.md").read_text("utf-8")


def test_the_default_is_learned_quickly_and_again_when_its_door_is_walled_off():
    def shortfall(experiment, steps):
        learned = median(gridsight.run(experiment, steps=steps, seed=seed).agents[0].greedy_value for seed in range(9))
        return gridsight.solve(experiment).start_value - learned

    experiment = presets()[DEFAULT].experiment
    rows = list(experiment["world"]["map"])
    rows[1] = rows[1][:5] + "#" + rows[1][6:]
    walled = experiment | {"edits": [{"step": 3000, "set": {"world.map": rows}}]}
    assert shortfall(experiment, 3000) < 0.1
    assert shortfall(walled, 3001) > 0.5
    assert shortfall(walled, 6000) < 0.1
