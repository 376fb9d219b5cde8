"""The reference work, Q-learning on slippery FrozenLake 8 × 8, and how fast C and Gridsight do it."""

import shutil
import subprocess
import time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import gridsight
from gridsight.world.presets import presets

ALPHA, EPSILON = 0.1, 0.1  # As in limit.c.
LAKE = presets()["frozen_lake_8x8"].experiment["world"]
REPEATS = 3


def learner(algorithm, **settings):
    explore = {"kind": "epsilon_greedy", "epsilon": EPSILON}
    return {"algorithm": algorithm, "alpha": ALPHA, "explore": explore, **settings}


REFERENCE = {"world": LAKE, "agents": [learner("q_learning")]}


def reported(what, rate):
    print(f"  {what:56} {rate:14,.0f} steps a second", flush=True)
    return rate


@cache
def limit_rate():
    compiler = shutil.which("cc")
    if not compiler:
        raise SystemExit("This benchmark compares with a loop in C, and needs a C compiler on PATH as cc.")
    with TemporaryDirectory() as folder:
        program = Path(folder, "limit")
        source = Path(__file__).with_name("limit.c")
        subprocess.run([compiler, "-O3", "-march=native", source, "-o", program], check=True)
        return reported("limit.c", max(float(subprocess.check_output([program])) for _ in range(REPEATS)))


@cache
def reference_rate():
    """Timed from outside, so reading the experiment, solving the world and scoring the result all count."""
    steps = 50_000_000

    def seconds():
        started = time.process_time()
        gridsight.run(REFERENCE, steps=steps)
        return time.process_time() - started

    gridsight.run(REFERENCE, steps=1)  # Compiles.
    return reported("Q-learning through gridsight.run", steps / min(seconds() for _ in range(REPEATS)))
