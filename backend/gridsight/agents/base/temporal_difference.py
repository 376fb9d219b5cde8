"""What the one-step learners share: each moves an estimate towards r + γ × a future of its own choosing."""

from typing import Annotated, Any, ClassVar

from gridsight.agents.base.algorithm import Estimate
from gridsight.agents.base.learning import Learning, Moment
from gridsight.parts.display import Layer, Look, Picture, figure, new, old, sample, term
from gridsight.parts.exploration import EpsilonGreedy, Explore
from gridsight.parts.part import Context, Subject
from gridsight.parts.scene import Scene
from gridsight.parts.schedules import Alpha, Constant
from gridsight.parts.setup import Setup
from gridsight.parts.table import new_table, whole
from gridsight.parts.traces import Lambda, Replacing, TraceKind, new_traces, trace_of_each_weight
from gridsight.schema import Number, Shown

InitialValue = Annotated[
    Number,
    Shown("Initial value", "What it believes of the untried. A high one makes it explore.", -10, 10, folded=True),
]


class TemporalDifference(Learning):
    """Builds `rule`, whose fields are the values, what picks the actions, `alpha`, `traces` and `gamma`."""

    alpha: Alpha = Constant(value=0.1)
    lambda_: Lambda = 0.0
    traces: TraceKind = Replacing()
    initial_value: InitialValue = 0.0

    rule: ClassVar[Any]
    estimated: ClassVar[str] = "Q(s,a)"

    def future(self) -> str:
        """How the formula writes what follows γ."""
        raise NotImplementedError

    def chooser(self, setup: Setup) -> Any:
        raise NotImplementedError

    def applies(self, key: str) -> bool:
        return self.lambda_ > 0 if key == "traces" else super().applies(key)

    def largest_input(self, scene: Scene) -> float:
        return max(abs(self.initial_value), super().largest_input(scene))

    def why_diverged(self) -> str:
        return "Accumulating traces can grow until α × z overshoots: lower α or λ, or use replacing traces."

    def build(self, setup: Setup) -> Any:
        values = new_table(setup, setup.actions if self.has_q else 1, self.initial_value)
        traces = new_traces(setup, values, self.lambda_, self.traces)
        return self.rule(values, self.chooser(setup), self.alpha.build(setup), traces, setup.gamma)

    def estimate(self, agent: Any, setup: Setup) -> Estimate:
        values = whole(agent[0])
        return Estimate(q=values) if self.has_q else Estimate(values=values[:, 0])

    def formula(self) -> list[str]:
        target, estimate = sample(f"[r + γ {self.future()}]"), old(self.estimated)
        if self.lambda_:
            return [rf"\text{{difference}} = {target} − {estimate}"]
        return [f"{self.estimated} ← (1−α) {estimate} + α {target}"]

    def arithmetic(self, agent: Any, moment: Moment) -> list[str]:
        update = moment.update
        target = sample(f"[{figure(moment.step.reward)} + {figure(moment.gamma)} × {term(update.future)}]")
        estimate, alpha = old(term(update.old)), figure(update.alpha)
        if self.lambda_:
            difference = update.sample - update.old
            change = f"{old(figure(update.old))} → {new(figure(update.new))}"
            return [
                f"{figure(difference)} = {target} − {estimate}",
                rf"\text{{each trace z adds }} {alpha} × {term(difference)} × z \text{{, here }} {change}",
            ]
        return [f"{new(figure(update.new))} ← {figure(1 - update.alpha)} × {estimate} + {alpha} × {target}"]

    def layers(self, context: Context) -> list[Layer]:
        traces = Layer("traces", "Traces", "z: the share that each earlier step has in the update.", self._draw_traces)
        return [*super().layers(context), *([traces] if self.lambda_ and context.world.gamma else [])]

    def _draw_traces(self, subject: Subject, look: Look) -> Picture:
        values = subject.agent[0]
        z = subject.by_cell(whole(values._replace(weights=trace_of_each_weight(subject.agent.traces))))
        return Picture(actions=z, label="trace", scale=1) if self.has_q else Picture(z[:, 0], label="trace", scale=1)


class Control(TemporalDifference):
    family: ClassVar[str] = "Control"
    lacks: ClassVar[dict[str, str]] = {"policy": "it learns the value of its own choices"}

    explore: Explore = EpsilonGreedy()

    def chooser(self, setup: Setup) -> Any:
        return self.explore.build(setup, getattr(self, "policy", None))
