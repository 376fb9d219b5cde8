"""Policy iteration, with sweeps in place between its exact evaluations.

Sweeps carry news along a whole route at once, and settle most worlds alone. An evaluation does what they are slow at:
long loops, and γ near 1. Values only ever rise, and an action gives way only to one that is better. At γ = 1 that
keeps a policy that ends from turning into one that does not, unless it has found a loop that gains without bound.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridsight.arrays import Bools, Floats, Ints
from gridsight.exact.elimination import SMALLEST, values_under
from gridsight.exact.graph import ROUNDING, Graph
from gridsight.exact.routes import STOP, Route, Routes
from gridsight.jit import loop

_NOISE = 3e-14  # A smaller relative gain may be rounding error.


class Plan(NamedTuple):
    values: Floats  # [node]
    choice: Ints  # [node]: an action that attains the value, or STOP


def first_route(routes: Routes, graph: Graph, stops: Bools) -> tuple[Route, float]:
    """A policy that heads for the richest rewards and is sure to end or stop, and a floor under the best values."""
    worth, action = np.full(routes.nodes, -np.inf), np.full(routes.nodes, STOP, np.int8)
    _worth_of_repeating(graph, worth, action)
    ends = worth > -np.inf
    floor, top = worth.min(where=ends, initial=np.inf), worth.max()
    route = routes.toward(graph.rows, ends & (worth >= top - 0.01 * abs(top)), ends | stops)
    return route._replace(choice=np.where(route.choice == STOP, action, route.choice)), floor


def best_plan(graph: Graph, route: Route, stops: Bools, floor: float | None = None) -> Plan:
    *_, plan = improving_plans(graph, route, stops, floor)
    return plan


def improving_plans(graph: Graph, route: Route, stops: Bools, floor: float | None = None) -> Iterator[Plan]:
    """Ever better plans for the nodes on a route, up to the best. Each overwrites the one before."""
    order, choice = route.order, route.choice
    one_hot = np.eye(graph.reward.shape[1] + 1)[:, :-1].copy()  # STOP picks the last row, of zeros.

    def evaluated() -> Floats:
        return values_under(graph, order, one_hot.take(choice, axis=0))

    # An evaluation costs about as many sweeps as the route is wide: few in a maze, many in the open.
    width = min(len(order) / (route.depth.max(initial=0) + 1), len(order) ** 0.5)
    sweeps = 4 + int(width)
    values = evaluated() if floor is None else np.full(len(choice), floor)
    while True:
        yield Plan(values, choice)
        before = Plan(values.copy(), choice.copy())
        if _sweep(graph, order, stops, values, choice, sweeps):
            break
        values[:] = evaluated()
        with np.errstate(invalid="ignore"):
            # Rounding error can pass for a gain and close a loop that pays nothing.
            spoiled = ~(values >= before.values - 1e-9 * np.abs(values).max(where=np.isfinite(values), initial=0))
            if floor is None and spoiled.any():
                choice[spoiled] = before.choice[spoiled]
                values[:] = evaluated()
            if not (values > before.values + ROUNDING * np.abs(before.values)).any():
                break
    yield Plan(values, choice)


@loop
def _worth_of_repeating(graph: Graph, worth: Floats, choice: Ints) -> None:
    """The most that a node would be worth if one of its actions could be repeated until the end."""
    for node in range(len(worth)):
        for action in range(graph.reward.shape[1]):
            leak = graph.leak[node, action]
            if leak > 0 and graph.reward[node, action] / leak > worth[node]:
                worth[node], choice[node] = graph.reward[node, action] / leak, action


@loop
def _sweep(graph: Graph, order: Ints, stops: Bools, values: Floats, choice: Ints, sweeps: int) -> bool:
    """Sweep outward along the route, and now and then back. Return whether the values have settled."""
    actions = graph.reward.shape[1]
    for sweep in range(sweeps):
        settled = True
        for i in range(len(order)):
            node = order[len(order) - 1 - i if sweep % 4 == 1 else i]
            best, best_action, held = 0.0 if stops[node] else -np.inf, STOP, 0.0
            for action in range(actions):
                row = np.uint64(node * actions + action)
                total = graph.reward[node, action]
                for edge in range(graph.first[row], graph.first[row + np.uint64(1)]):
                    total += graph.chance[edge] * values[graph.target[edge]]
                total *= graph.tries[node, action]
                if action == choice[node]:
                    held = total
                if total > best:
                    best, best_action = total, action
            if best > held + _NOISE * abs(held) + SMALLEST and values[node] < np.inf:
                choice[node], held = best_action, best
            if held > values[node]:
                settled &= held <= values[node] + _NOISE * abs(values[node]) + SMALLEST
                values[node] = held if abs(held) > SMALLEST else 0.0
        if settled:
            return True
    return False
