import subprocess
import sys
from pathlib import Path

SCRIPT = """
import gc
from numba.core.dispatcher import Dispatcher
from gridsight.exact import diagnosis, evaluation, solver, sweeps, warm
from tests.exact.worlds import random_world, uniform

kernels = [k for k in gc.get_objects() if isinstance(k, Dispatcher) and k.__module__.startswith("gridsight.exact")]
warm.warm()
before = {kernel: len(kernel.signatures) for kernel in kernels}
for seed in range(100):
    mdp = random_world(seed, (0.9, 1)[seed % 2])
    diagnosis.diagnose(mdp, solver.solve_mdp(mdp))
    evaluation.evaluate(mdp, uniform(mdp))
    sweeps.after_sweeps(mdp, 2, uniform(mdp))
assert any(before.values())
assert not (late := [kernel for kernel in kernels if len(kernel.signatures) > before[kernel]]), late
"""


def test_no_world_waits_for_the_compiler_after_warming():
    root = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-c", f"import sys; sys.path[:0] = ['backend']{SCRIPT}"], cwd=root, check=True)
