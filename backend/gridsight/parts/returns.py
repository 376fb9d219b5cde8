"""The present episode, kept until its returns are known.

An episode that is cut short has no return of its own, so the learner adds its estimate of where it stopped.
One that outgrows the buffer is treated as cut there, and one that an edit abandons is dropped.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np
from pydantic import Field

from gridsight.arrays import Bools
from gridsight.jit import compiled, records
from gridsight.parts.display import Score, figure, sample, term
from gridsight.parts.experience import SEEN_FIELDS, UPDATE_FIELDS, Step, Update, keep_seen
from gridsight.parts.setup import Setup
from gridsight.schema import Flag, Shown, Whole

FirstVisit = Annotated[
    Flag, Shown("First visit only", "Counts one return an episode from each cell, not one a visit.", folded=True)
]
Patience = Annotated[
    Whole,
    Field(ge=1, le=Setup.longest_episode),
    Shown("Longest wait", "Steps after which it learns as if cut short.", 10, Setup.longest_episode, True, folded=True),
]
RETURN = "G = r_{1} + γ r_{2} + γ^{2} r_{3} + …"
WAITING = Update(0.0, 0.0, 0.0, 0.0, 0.0)
"""What a learner gives back from a step that changed nothing."""
_TERMS_SHOWN = 3


@compiled
class Episode(NamedTuple):
    visits: Any
    """For each step: `state`, `action` and `reward`; once closed, its return `G`, and whether that `counts`."""
    longest: int
    gamma: float
    first_visit: bool
    met: Bools  # [state, action], or one column where actions are not told apart. All false between calls.
    tally: Any

    def remember(self, step: Step) -> bool:
        """Keep a step, and say whether it is time to `close`."""
        visit = self.visits[self.tally.length]
        keep_seen(visit.state, step.state)
        visit.action, visit.reward = step.action, step.reward
        self.tally.length += 1
        self.tally.closed = 0
        due = step.last or self.tally.length >= self.longest
        self.tally.cut += due and not step.ended
        return bool(due)

    def close(self, future: float) -> int:
        """Work out the returns, given the worth of what follows the last step, and say how many steps there are."""
        length, G = int(self.tally.length), future
        self.tally.length, self.tally.closed, self.tally.future = 0, length, future
        for t in range(length - 1, -1, -1):
            G = self.visits[t].reward + self.gamma * G
            self.visits[t].G, self.visits[t].counts = G, True
        if self.first_visit:
            for meeting in (True, False):
                for t in range(length):
                    visit = self.visits[t]
                    s, a = visit.state.id, min(visit.action, self.met.shape[1] - 1)
                    visit.counts &= not (meeting and self.met[s, a])
                    self.met[s, a] = meeting
        return length


def new_episode(setup: Setup, first_visit: bool, by_action: bool = False, patience: int | None = None) -> Episode:
    """With `by_action`, a first visit is one to a state and action. A learner may note each visit's `update`."""
    state, update = records(0, **SEEN_FIELDS).dtype, records(0, **UPDATE_FIELDS).dtype
    fields = {"state": state, "action": int, "reward": float, "G": float, "update": update, "counts": bool}
    visits = setup.store.records("episode", setup.longest_episode, **fields)
    tally = setup.store.record("episode tally", length=int, closed=int, future=float, cut=int, dropped=int)
    if setup.interrupted and tally.length:
        tally.length, tally.dropped = 0, tally.dropped + 1
    met = np.zeros((setup.states if first_visit else 0, setup.actions if by_action else 1), bool)
    longest = patience if patience and setup.grid else len(visits)
    return Episode(visits, longest, setup.gamma, first_visit, met, tally)


def just_closed(episode: Episode) -> Any:
    """The visits whose returns the last step settled; none in mid-episode."""
    return episode.visits[: episode.tally.closed]


def return_arithmetic(episode: Episode, t: int = 0) -> str:
    """The return after step `t` of the episode just closed, with its numbers; in mid-episode, why there is none."""
    visits, gamma = just_closed(episode)[t:], figure(episode.gamma)
    if not len(visits):
        waiting = f"Steps waiting: {episode.tally.length:,} of at most {episode.longest:,}."
        return rf"\text{{No return is known until the episode stops.}} \text{{{waiting}}}"
    numbers = [*visits["reward"], *([episode.tally.future] if episode.tally.future else [])]
    # Most rewards are often 0, and the few that are not would drown among them.
    powers = np.flatnonzero(numbers).tolist() or [0]

    def written(k: int) -> str:
        discount = "" if episode.gamma == 1 else f"{gamma} × " if k == 1 else f"{gamma}^{{{k}}} × "
        own = r" \text{(its own estimate, at the cut)}" if k == len(visits) else ""
        return discount + term(numbers[k]) + own if k else figure(numbers[k])

    terms = [written(k) for k in powers[:_TERMS_SHOWN]]
    if len(powers) > _TERMS_SHOWN:
        terms[-1:] = ["…", written(powers[-1])]
    return f"G = {' + '.join(terms)} = {sample(figure(visits[0]['G']))}"


def episode_arithmetic(episode: Episode, averaging: Callable[[Any], str]) -> list[str]:
    """The update line, which follows the episode's first visit. `averaging` writes how a visit's return was used."""
    visits = just_closed(episode)
    used = [rf"\text{{For its first step, }} {averaging(visits[0])}"] if len(visits) else []
    return [return_arithmetic(episode), *used]


def episode_scores(episode: Episode) -> list[Score]:
    cut = f"Cut by max_steps or at {episode.longest:,} steps. Its own estimate stood in for the rest of the return."
    scores = [
        Score("Episodes cut short", int(episode.tally.cut), cut),
        Score("Episodes dropped", int(episode.tally.dropped), "An edit abandoned them, so they gave no returns."),
    ]
    return [score for score in scores if score.value]
