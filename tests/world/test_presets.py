import json
from pathlib import Path

import pytest

from gridsight.world.presets import DEFAULT, presets

CASES = sorted((Path(__file__).parents[1] / "cases").glob("*.json"))


def test_the_default_comes_first():
    assert next(iter(presets())) == DEFAULT


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_each_textbook_case_is_a_preset_with_the_same_world(case):
    assert presets()[case.stem].experiment["world"] == json.loads(case.read_bytes())["experiment"]["world"]
