"""`gridsight run`."""

from statistics import fmean
from typing import Annotated, Any

import typer

import gridsight
from gridsight.cli.options import AsJson, File
from gridsight.cli.tables import number, print_grids, print_table
from gridsight.cli.terminal import print_json, progress_bar, warn

RECENT_EPISODES = 100


def run(
    file: File,
    steps: Annotated[int | None, typer.Option(help="Run this many steps; a planner's step is a sweep.")] = None,
    episodes: Annotated[int | None, typer.Option(help="Run this many episodes.")] = None,
    seed: Annotated[int | None, typer.Option(help="Use this seed in place of the experiment's.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run every agent of an experiment, and print what it learned."""
    if (steps is None) == (episodes is None):
        raise ValueError("Say how long to run, with either --steps N or --episodes N.")
    with progress_bar("Running") as progress:
        result = gridsight.run(file, steps=steps, episodes=episodes, seed=seed, progress=progress).to_dict()
    if as_json:
        print_json(result)
        return
    agents = {f"{position}. {agent['algorithm']}": agent for position, agent in enumerate(result["agents"], 1)}
    for name, agent in agents.items():
        print_grids(f"Values of {name}", agent["values"], agent["policy"])
    scores = [_scores(agent) for agent in agents.values()]
    print_table("Results", list(agents), {label: [number(score[label]) for score in scores] for label in scores[0]})
    warn(result["warnings"])


def _scores(agent: dict[str, Any]) -> dict[str, float | None]:
    return {
        "Steps": agent["steps"],
        "Episodes": agent["episodes"],
        f"Mean return, last {RECENT_EPISODES}": _recent_mean(agent["returns"]),
        f"Mean length, last {RECENT_EPISODES}": _recent_mean(agent["lengths"]),
        "Regret": agent["regret"],
        "Value of the greedy policy": agent["greedy_value"],
        "Seconds": agent["seconds"],
    }


def _recent_mean(series: list[Any] | None) -> float | None:
    recent = (series or [])[-RECENT_EPISODES:]
    return fmean(recent) if recent and None not in recent else None
