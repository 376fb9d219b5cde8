"""What can be wrong with a log, and how large one may be."""

from gridsight.errors import InputError

MAX_BYTES = 16 * 2**20
MAX_TRANSITIONS = 500_000
MAX_LINES = 4 * MAX_TRANSITIONS
MAX_STATES = 65_536
MAX_ACTIONS = 32
LONGEST_NAME = 100
TOO_LARGE = f"The log is larger than the limit of {MAX_BYTES >> 20} MB."


class LineError(InputError):
    def __init__(self, line: int, reason: str) -> None:
        super().__init__(f"Line {line}: {reason}")
        self.line = line


def some(names: list[str]) -> str:
    """The first few, for a message."""
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if len(names) > 5 else "")
