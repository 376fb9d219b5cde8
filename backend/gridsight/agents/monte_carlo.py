"""On-policy Monte Carlo control (Sutton and Barto, 2018, section 5.4)."""

from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np

from gridsight.agents.base.approximation import Approximating
from gridsight.agents.base.learning import Moment
from gridsight.agents.base.temporal_difference import InitialValue
from gridsight.arrays import Ints
from gridsight.jit import compiled
from gridsight.parts.display import Layer, Score, figure, new, old, sample, term
from gridsight.parts.experience import Seen, Step, Update, keep_update, seen_in, update_in
from gridsight.parts.exploration import EpsilonGreedy, Explore, Explorer
from gridsight.parts.linear import Values
from gridsight.parts.part import Context, Subject
from gridsight.parts.returns import (
    RETURN,
    WAITING,
    Episode,
    FirstVisit,
    Patience,
    episode_arithmetic,
    episode_scores,
    new_episode,
)
from gridsight.parts.samples import Samples, new_samples, samples_layer
from gridsight.parts.scene import Scene
from gridsight.parts.schedules import Alpha, Constant, Schedule
from gridsight.parts.setup import Setup


@compiled
class MonteCarloLearner(NamedTuple):
    q: Values
    explorer: Explorer
    alpha: Schedule
    n: Ints  # [state, action]: the returns so far, which are what α = 1/n counts.
    episode: Episode
    samples: Samples

    def act(self, s: Seen) -> int:
        return self.explorer.choose(self.q.row(s), s)

    def learn(self, step: Step) -> Update:
        update = WAITING
        if self.episode.remember(step):
            future = 0.0 if step.ended else self.q.row(step.next_state).highest()
            for t in range(self.episode.close(future)):
                visit = self.episode.visits[t]
                if visit.counts:
                    update = self.learn_return(seen_in(visit.state), visit.action, visit.G)
                    keep_update(visit.update, update)
        return update

    def learn_return(self, s: Seen, a: int, G: float) -> Update:
        old, alpha = self.q.value(s, a), self.alpha.after(self.n[s.id, a])
        self.q.nudge(s, a, alpha * (G - old))

        self.n[s.id, a] += 1
        self.samples.note_sample(s, a, G, alpha)
        return Update(old, 0.0, G, alpha, self.q.value(s, a))


class MonteCarlo(Approximating):
    algorithm: Literal["monte_carlo"] = "monte_carlo"
    alpha: Alpha = Constant(value=0.02)
    explore: Explore = EpsilonGreedy()
    first_visit: FirstVisit = True
    patience: Patience = 1000  # A policy that goes in circles cannot change until its return is in.
    initial_value: InitialValue = 0.0

    title: ClassVar[str] = "Monte Carlo"
    family: ClassVar[str] = "Control"
    summary: ClassVar[str] = "Waits for the episode's end, then moves each Q-value towards the return that followed."
    rank: ClassVar[int] = 3
    nudges: ClassVar[bool] = False
    takes_head_start: ClassVar[bool] = True
    lacks: ClassVar[dict[str, str]] = {
        "replay": "a stored return belongs to the policy of its time, and has nothing new to teach",
        "lambda": "it waits for the whole return, as Sarsa with λ = 1 would",
        "policy": "it learns the value of its own choices, and direct_evaluation that of a given policy",
    }

    def largest_input(self, scene: Scene) -> float:
        return max(abs(self.initial_value), super().largest_input(scene))

    def build(self, setup: Setup) -> MonteCarloLearner:
        q = self.features.build(setup, setup.actions, self.starting_values(setup, self.initial_value))
        n = setup.store.array("returns seen", (setup.states, setup.actions), dtype=np.int64)
        episode = new_episode(setup, self.first_visit, by_action=True, patience=self.patience)
        return MonteCarloLearner(q, self.explore.build(setup), self.alpha.build(setup), n, episode, new_samples(setup))

    def formula(self) -> list[str]:
        estimate = old("Q(s,a)")
        if self.is_linear:
            return [f"w_{{i}} ← w_{{i}} + α ({sample('G')} − {estimate}) φ_{{i}}(s,a),  {RETURN}"]
        return [f"Q(s,a) ← (1−α) {estimate} + α {sample('G')},  {RETURN}"]

    def arithmetic(self, agent: Any, moment: Moment) -> list[str]:
        return episode_arithmetic(agent.episode, self.averaging)

    def averaging(self, visit: Any) -> str:
        """How one visit's return entered its estimate."""
        update = update_in(visit["update"])
        estimate, target, alpha = old(term(update.old)), sample(term(update.sample)), figure(update.alpha)
        if self.is_linear:
            change = f"Q(s,a) = {new(figure(update.new))}"
            return rf"w_{{i}} ← w_{{i}} + {alpha} × ({target} − {estimate}) φ_{{i}} \text{{, so }} {change}"
        return f"{new(figure(update.new))} ← {figure(1 - update.alpha)} × {estimate} + {alpha} × {target}"

    def layers(self, context: Context) -> list[Layer]:
        latest = samples_layer("Latest return", "The last return G that followed each action.", by_action=True)
        return [*super().layers(context), latest]

    def scores(self, subject: Subject) -> list[Score]:
        return [*super().scores(subject), *episode_scores(subject.agent.episode)]
