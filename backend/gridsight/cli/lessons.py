"""`gridsight lessons`."""

from itertools import groupby
from operator import itemgetter

from gridsight.cli.options import AsJson
from gridsight.cli.terminal import print_json


def lessons(as_json: AsJson = False) -> None:
    """List the lessons. With --json, each has its link."""
    from gridsight.lessons import syllabus

    if as_json:
        print_json(syllabus())
        return
    width = max((len(lesson["id"]) for lesson in syllabus()), default=0)
    for topic, listed in groupby(syllabus(), itemgetter("topic")):
        print(topic, *(f"  {lesson['id']:{width}}  {lesson['title']}" for lesson in listed), sep="\n", end="\n\n")
    print("To open one, run `gridsight` and press Lessons.")
