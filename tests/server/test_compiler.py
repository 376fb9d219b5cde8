from gridsight.engine.warm import variants
from gridsight.server import compiler as module


def test_a_wanted_loop_is_compiled_by_another_process_ahead_of_the_rest(monkeypatch):
    monkeypatch.setattr(module, "is_compiled", lambda variant: False)
    compiler, released = module.Compiler(), []
    release = compiler._release
    monkeypatch.setattr(compiler, "_release", lambda names: (released.append(list(names)), release(names)))
    assert compiler.lacks(variants())
    compiler.start()
    try:
        compiler.wait_for({"expected_sarsa"})
    finally:
        compiler.stop()
    assert ["expected_sarsa"] in released[:2]
