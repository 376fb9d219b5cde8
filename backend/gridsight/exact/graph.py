"""A world in the form that the solver works on, where discounting is one more way to end.

The nodes are the states and, last, a hub whose one action draws a start. Each action of each node is a row.
"""

from typing import NamedTuple

import numpy as np

from gridsight.arrays import Bools, Floats, Ints
from gridsight.exact.dissection import z_order
from gridsight.jit import loop
from gridsight.world.mdp import END, Kind, Mdp

ROUNDING = 1e-12
"""A sum this small beside the sizes of its terms is 0."""

_MOST_PADDING = 5
_EXIT, _TERMINAL, _RESTART = Kind.EXIT.value, Kind.TERMINAL.value, Kind.RESTART.value


class Graph(NamedTuple):
    """The edges of row `node * actions + action` run from its `first` to the next. Staying put has no edge."""

    gamma: float
    spot: Ints  # [node]: where it lies, as `z_order` gives it
    first: Ints  # [row + 1]; unsigned, like `target`, which spares compiled code the test for a negative index
    target: Ints  # [edge]
    chance: Floats  # [edge], times γ
    reward: Floats  # [node, action]: the mean; -inf where there is no such action
    leak: Floats  # [node, action]: the chance of ending
    tries: Floats  # [node, action]: how often the action is taken, on average, before it leaves the node or ends

    @property
    def rows(self) -> Bools:
        """The actions that exist."""
        return self.reward > -np.inf

    def limited_to(self, rows: Bools) -> "Graph":
        return self._replace(reward=np.where(rows, self.reward, -np.inf))


def graph_of(mdp: Mdp) -> Graph:
    shape = (mdp.states + 1, mdp.actions)
    room = len(mdp.landing) + mdp.states
    first, target = np.empty(shape[0] * shape[1] + 1, np.uint32), np.empty(room, np.uint32)
    graph = Graph(mdp.gamma, z_order(mdp.rows, mdp.cols), first, target, np.empty(room), *np.empty((3, *shape)))
    _fill(mdp, graph)
    return graph._replace(target=target[: first[-1]], chance=graph.chance[: first[-1]])


def renumbered(graph: Graph, order: Ints) -> Graph:
    """Just these nodes, laid out for sweeps, which are several times as fast when they read memory straight through.

    Short rows are padded with edges of no chance, so that the processor can foresee where each row stops.
    """
    rows = len(order) * graph.reward.shape[1]
    padded = min(-(-len(graph.target) // max(rows, 1)), _MOST_PADDING)
    room = len(graph.target) + padded * rows
    place = np.zeros(len(graph.spot), np.uint32)
    place[order] = np.arange(len(order))
    first = np.empty(rows + 1, np.uint32)
    by_row = (numbers.take(order, axis=0) for numbers in (graph.reward, graph.leak, graph.tries))
    copy = Graph(graph.gamma, graph.spot[order], first, np.empty(room, np.uint32), np.empty(room), *by_row)
    _copy_edges(graph, order, place, padded, copy)
    return copy


@loop
def _copy_edges(graph: Graph, order: Ints, place: Ints, padded: int, copy: Graph) -> None:
    actions, edges = graph.reward.shape[1], np.uint32(0)
    for node in range(len(order)):
        for action in range(actions):
            row, begin = order[node] * actions + action, edges
            copy.first[node * actions + action] = begin
            for edge in range(begin, begin + np.uint32(padded)):
                copy.target[edge], copy.chance[edge] = node, 0.0
            for edge in range(graph.first[row], graph.first[row + 1]):
                copy.target[edges], copy.chance[edges] = place[graph.target[edge]], graph.chance[edge]
                edges += np.uint32(1)
            edges = edges if edges > begin + np.uint32(padded) else begin + np.uint32(padded)
    copy.first[-1] = edges


@loop
def _fill(mdp: Mdp, graph: Graph) -> None:
    hub, edges = len(mdp.kind), 0
    for s in range(hub + 1):
        for a in range(mdp.actions):
            row = s * mdp.actions + a
            graph.first[row] = edges
            reward = size = ending = moving = 0.0
            exists = mdp.first[row] < mdp.first[row + 1] if s < hub else a == 0
            if s < hub:
                for outcome in range(np.uint32(mdp.first[row]), np.uint32(mdp.first[row + 1])):
                    landing, chance, pay = mdp.landing[outcome], mdp.chance[outcome], mdp.reward[outcome]
                    kind = _TERMINAL if landing == END else mdp.kind[landing]
                    if kind == _EXIT:
                        pay += mdp.gamma * mdp.reward[mdp.first[landing * mdp.actions]]
                    reward += chance * pay
                    size += chance * abs(pay)
                    if kind == _EXIT or kind == _TERMINAL:  # noqa: SIM109
                        ending += chance
                    elif landing != s:
                        graph.target[edges] = hub if kind == _RESTART else landing
                        graph.chance[edges] = mdp.gamma * chance
                        moving += mdp.gamma * chance
                        edges += 1
                ending = 1 - mdp.gamma + mdp.gamma * ending
            elif exists:
                for start in range(hub):
                    if mdp.start[start] > 0:
                        graph.target[edges], graph.chance[edges] = start, mdp.start[start]
                        moving += mdp.start[start]
                        edges += 1
            graph.reward[s, a] = -np.inf if not exists else reward if abs(reward) > ROUNDING * size else 0.0
            graph.leak[s, a] = ending if exists else 0.0
            graph.tries[s, a] = 1 / (ending + moving)
    graph.first[-1] = edges
