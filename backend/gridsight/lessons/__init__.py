"""The course. Each lesson is an experiment in data/NN-<id>.json, where NN gives its place."""

from functools import cache
from pathlib import Path

from gridsight.engine.experiment import Experiment
from gridsight.engine.link import to_link
from gridsight.engine.load import from_json


@cache
def lessons() -> dict[str, Experiment]:
    """Every lesson by its id, in order. Callers share the result, so they must not change it."""
    files = sorted((Path(__file__).parent / "data").glob("*.json"))
    return {file.stem.partition("-")[2]: from_json(file.read_bytes()) for file in files}


@cache
def syllabus() -> list[dict[str, str]]:
    """Each lesson's id, title, topic and link, which is relative to the page."""
    return [
        {"id": name, "title": lesson.heading, "topic": lesson.topic, "link": f"#{to_link(experiment)}"}
        for name, experiment in lessons().items()
        if (lesson := experiment.lesson)
    ]
