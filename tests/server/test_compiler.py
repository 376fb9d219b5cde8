from gridsight.engine.warm import is_compiled
from gridsight.jit import cache_folder
from gridsight.server.compiler import Compiler


def test_a_wanted_loop_is_compiled_by_another_process():
    (cache_folder() / "policy_evaluation.compiled").unlink(missing_ok=True)
    compiler = Compiler()
    assert compiler.lacks({"policy_evaluation"})
    compiler.wait_for({"policy_evaluation"})
    assert is_compiled("policy_evaluation")
