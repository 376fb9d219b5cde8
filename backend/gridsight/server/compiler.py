"""Has every loop compiled in another process, so that the server keeps answering. Those waited for go first."""

import subprocess
import sys
import threading
from collections.abc import Iterable

from gridsight.agents import DEFAULT
from gridsight.engine.warm import is_compiled, variants


class Compiler:
    def __init__(self) -> None:
        self._waiting = sorted((name for name in variants() if not is_compiled(name)), key=lambda name: name != DEFAULT)
        self._wanted: list[str] = []
        self._progress = threading.Condition()
        self._process: subprocess.Popen[str] | None = None

    def start(self) -> None:
        if self._waiting:
            command = [sys.executable, "-P", "-m", "gridsight.engine.warm", "-"]
            # In a session of its own, Ctrl-C reaches only the server, which then stops it.
            self._process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1, start_new_session=True
            )
            threading.Thread(target=self._feed, args=(self._process,), name="compiler", daemon=True).start()

    def stop(self) -> None:
        if self._process:
            self._process.terminate()
            self._process.wait()

    def lacks(self, names: Iterable[str]) -> bool:
        return any(name in self._waiting for name in names)

    def wait_for(self, names: set[str]) -> None:
        with self._progress:
            self._wanted += names
            self._progress.wait_for(lambda: not self.lacks(names))

    def _feed(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin and process.stdout
        try:
            with process:
                while self._waiting:
                    name = next(name for name in (*self._wanted, *self._waiting) if name in self._waiting)
                    process.stdin.write(f"{name}\n")
                    if not process.stdout.readline():
                        return
                    self._release([name])
        except BrokenPipeError:
            pass
        finally:
            # Should the process fail, each loop is still compiled where it is first used.
            self._release(self._waiting)

    def _release(self, names: list[str]) -> None:
        with self._progress:
            self._waiting = [name for name in self._waiting if name not in names]
            self._progress.notify_all()
