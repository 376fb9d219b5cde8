"""One experiment, edits and all, repeated over many seeds and measured at the same steps in each."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from gridsight.arrays import Floats, Ints
from gridsight.engine.experiment import Experiment
from gridsight.engine.measures import AVERAGED, MEASURES, Gauge
from gridsight.engine.pace import Pace
from gridsight.engine.timeline import Run
from gridsight.errors import InputError, unknown

CONFIDENCE = 0.95
POINTS = 40
_SLICE_SECONDS = 0.02


class Band(NamedTuple):
    """A mean over seeds, and the half-width of its confidence interval by Student's t."""

    mean: Floats
    margin: Floats
    """NaN with fewer than two seeds."""
    counts: Ints
    """The seeds that had a finite number. The others are left out."""


@dataclass(frozen=True)
class Repeats:
    """The agents are those that the experiment has at the last step."""

    steps: Ints
    values: dict[str, Floats]
    """For each measure, [seed, agent, point]; NaN where there is no finite number."""
    halted: Ints
    """For each agent, the seeds on which it had halted by the end."""
    seeds: int

    def band(self, measure: str) -> Band:
        """By [agent, point]."""
        return band_of(self.values[measure])

    def outcome(self, measure: str) -> Band:
        """By agent: at the last step, or, for the noisier `AVERAGED` measures, over the last quarter of the steps."""
        late = self.steps > 0.75 * self.steps[-1] if measure in AVERAGED else self.steps == self.steps[-1]
        return band_of(band_of(np.moveaxis(self.values[measure][..., late], -1, 0)).mean)


def band_of(samples: Floats) -> Band:
    """Over the first axis."""
    from scipy.special import stdtrit

    count = np.isfinite(samples).sum(axis=0)
    with np.errstate(all="ignore"):
        mean = np.nansum(samples, axis=0) / count
        variance = np.nansum((samples - mean) ** 2, axis=0) / (count - 1)
        return Band(mean, stdtrit(count - 1, (1 + CONFIDENCE) / 2) * np.sqrt(variance / count), count)


def over_seeds(
    experiment: Experiment, seeds: int, steps: int, points: int = POINTS, measures: Collection[str] = MEASURES
) -> Repeats:
    """Run the experiment's own seed and those after it, measuring at `points` evenly spaced steps up to `steps`."""
    *_, last = seed_by_seed(experiment, seeds, steps, points, measures)
    return last


def seed_by_seed(
    experiment: Experiment,
    seeds: int,
    steps: int,
    points: int = POINTS,
    measures: Collection[str] = MEASURES,
    go_on: Callable[[float], bool] = lambda share: True,
) -> Iterator[Repeats]:
    """`over_seeds` so far, after each seed. `go_on` is often told the share that is done, and may end the work."""
    if min(seeds, steps, points) < 1:
        raise InputError("Repeating takes at least one seed, one step and one point to measure at.")
    if strays := [name for name in measures if name not in MEASURES]:
        raise InputError(unknown("measure", strays[0], MEASURES))
    stops = np.unique([-(-steps * point // points) for point in range(1, points + 1)])
    ids = experiment.config_at(steps).agent_ids
    values = {name: np.full((seeds, len(ids), len(stops)), np.nan) for name in measures}
    halted, pace = np.zeros(len(ids), np.int64), Pace(_SLICE_SECONDS)
    for done in range(seeds):
        run = Run(replace(experiment, seed=experiment.seed + done))
        gauges: dict[Hashable, Gauge] = defaultdict(Gauge)
        for point, stop in enumerate(stops.tolist()):
            while run.steps < stop:
                if not go_on((done + run.steps / steps) / seeds):
                    return
                with pace.slice(stop - run.steps) as count:
                    run.advance(count)
            for agent, runner in run.stage.by_id.items():
                found = gauges[agent, runner.born].read(runner, "greedy" in measures) if agent in ids else {}
                for name in found.keys() & values.keys():
                    values[name][done, ids.index(agent), point] = found[name] if np.isfinite(found[name]) else np.nan
        halted = halted + [bool(runner.halted) for runner in run.stage.runners]
        yield Repeats(stops, {name: table[: done + 1] for name, table in values.items()}, halted, done + 1)
