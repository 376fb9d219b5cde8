"""Repeats a visitor's experiment over many seeds, in a thread beside their live run."""

import logging
import threading
import time
from typing import Any

from gridsight.engine.experiment import Experiment
from gridsight.engine.measures import AVERAGED, MEASURES
from gridsight.engine.seeds import Band, Repeats, seed_by_seed
from gridsight.errors import InputError
from gridsight.view.comparison import telling_names

MOST_SECONDS = 120
MOST_STEPS = 10**10
"""Over all seeds and agents."""
REPORT_SECONDS = 0.25
_workers = threading.Semaphore(2)
"""Shared by all visitors, so that repeats cannot crowd out live runs."""
_log = logging.getLogger("uvicorn.error")


class Repeater:
    def __init__(self, experiment: Experiment, seeds: int, steps: int) -> None:
        config = experiment.config_at(steps)
        if (work := seeds * steps * len(config.agents)) > MOST_STEPS:
            raise InputError(f"That is {work:,} steps in all, and the most is {MOST_STEPS:,}. Ask for fewer.")
        self._asked = {"seeds": seeds, "steps": steps, "names": telling_names(config)}
        self._repeats: Repeats | None = None
        self._share = 0.0
        self._note: str | None = "Waiting for other visitors' repeats to finish."
        self._stopped = False
        self._reported = 0.0
        self._thread = threading.Thread(target=self._work, args=(experiment, seeds, steps), name="seeds", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped = True

    def seconds_until_due(self) -> float:
        return max(0.0, self._reported + REPORT_SECONDS - time.perf_counter())

    def report(self) -> dict[str, Any]:
        """The last one has `running` false."""
        running, self._reported = self._thread.is_alive() and not self._stopped, time.perf_counter()
        state = {"running": running, "progress": self._share, "note": None if self._stopped else self._note}
        return {**self._asked, **state, **_bands(self._repeats)}

    def _work(self, experiment: Experiment, seeds: int, steps: int) -> None:
        while not _workers.acquire(timeout=REPORT_SECONDS):
            if self._stopped:
                return
        self._note, deadline = None, time.perf_counter() + MOST_SECONDS

        def go_on(share: float) -> bool:
            self._share = share
            if time.perf_counter() > deadline:
                self._note = f"Stopped at the limit of {MOST_SECONDS} seconds. Fewer steps would fit more seeds."
            return not (self._stopped or self._note)

        try:
            for repeats in seed_by_seed(experiment, seeds, steps, go_on=go_on):
                self._repeats = repeats
        except InputError as error:
            self._note = str(error)
        except Exception:
            _log.exception("Repeating over seeds failed")
            self._note = "The server failed while repeating this experiment."
        finally:
            _workers.release()


def _bands(repeats: Repeats | None) -> dict[str, Any]:
    if repeats is None:
        return {"done": 0, "at": [], "halted": [], "measures": []}
    measures = [
        {
            "name": name,
            "title": title,
            **_listed(band),
            "outcome": _listed(repeats.outcome(name)) | {"averaged": name in AVERAGED},
        }
        for name, title in MEASURES.items()
        if (band := repeats.band(name)).counts.any()
    ]
    return {
        "done": repeats.seeds,
        "at": repeats.steps.tolist(),
        "halted": repeats.halted.tolist(),
        "measures": measures,
    }


def _listed(band: Band) -> dict[str, Any]:
    return {key: table.tolist() for key, table in band._asdict().items()}
