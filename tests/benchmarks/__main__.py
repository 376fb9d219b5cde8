"""Measure speed against its goals: `python -m tests.benchmarks [name ...]`.

A benchmark is a file bench_<name>.py. Its `measure()` prints raw rates and returns [(what, ratio, goal)]. Both sides of
a ratio are timed in the same run, and higher is better.
"""

import argparse
import importlib
import os
import platform
from pathlib import Path

NAMES = sorted(file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py"))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks")
    parser.add_argument("names", nargs="*", metavar="name", help=f"any of {', '.join(NAMES)}; by default, all")
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"there is no benchmark {unknown.pop()!r}; choose from {', '.join(NAMES)}")

    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    results = []
    for name in names:
        print(f"\n{name}", flush=True)
        results += importlib.import_module(f"tests.benchmarks.bench_{name}").measure()

    width = max(len(what) for what, _, _ in results)
    print(f"\n{'':{width}}  {'ratio':>8}  {'goal':>6}")
    for what, ratio, goal in results:
        print(f"{what:{width}}  {ratio:8.2f}  {goal:6g}  {'met' if ratio >= goal else 'MISSED'}")


main()
