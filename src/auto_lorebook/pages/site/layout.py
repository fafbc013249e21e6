"""A force-directed layout in near-linear time. The same graph always gets the same places.

Points are complex numbers, and no two end nearer than `GAP`.
"""

import cmath
import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

GAP = 1.0

_ROUNDS = 160
_SAMPLE = 64  # how many others push each node in a round
_SPRING = 0.9  # times the logarithm of the count: a crowd needs tighter clusters
_WIDTH = 1.45  # screens are wider than they are high
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))

Ties = Mapping[tuple[int, int], float]


def layout(count: int, ties: Ties) -> list[complex]:
    """Lower numbers keep their places when nodes crowd. Nodes with no tie ring the others."""
    tied = sorted({node for pair in ties for node in pair})
    number = {node: at for at, node in enumerate(tied)}
    points = _settle(len(tied), {(number[a], number[b]): w for (a, b), w in ties.items()})
    wanted = dict(zip(tied, map(complex, points), strict=True))
    rim = max(map(abs, wanted.values()), default=-GAP) + GAP
    for at, node in enumerate(node for node in range(count) if node not in number):
        wanted[node] = cmath.rect(math.sqrt(rim**2 + 0.6 * at), at * _GOLDEN_ANGLE)
    return _spaced([complex(wanted[n].real * _WIDTH, wanted[n].imag) for n in range(count)])


def _settle(count: int, ties: Ties) -> NDArray[np.complex128]:
    nodes = np.arange(count)
    points: NDArray[np.complex128] = np.sqrt(nodes + 0.5) * np.exp(1j * _GOLDEN_ANGLE * nodes)
    if not ties:
        return points
    ends = np.array(list(ties))
    one, other = np.concatenate([ends, ends[:, ::-1]]).T
    weights = np.tile(np.array(list(ties.values()), dtype=float), 2)
    load = np.bincount(one, weights, count)
    # A hub's springs are slack, or it would pull the whole graph into a ball.
    springs = _SPRING * max(1, math.log(count / 8)) * weights / np.sqrt(load[one] * load[other])
    stiffness = 2 + np.bincount(one, springs, count)
    random, sample = np.random.default_rng(0), min(_SAMPLE, count - 1)
    speed = np.zeros(count, dtype=complex)
    for heat in np.geomspace(1, 0.04, _ROUNDS):
        offsets = 1 + random.choice(count - 1, sample, replace=False)
        away = points[:, None] - points[(nodes[:, None] + offsets) % count]
        share = (count - 1) / sample
        push = (away / (away.real**2 + away.imag**2 + 0.05 * share)).sum(axis=1) * share
        pull = (points[other] - points[one]) * springs
        force = np.bincount(one, pull.real, count) + 1j * np.bincount(one, pull.imag, count)
        speed = 0.6 * speed + heat * (force + push - 0.7 * points) / stiffness
        points = points + speed
    return points


def _spaced(wanted: list[complex]) -> list[complex]:
    """Moves each point along a spiral until it is clear of those before it."""
    cells: dict[tuple[int, int], list[complex]] = defaultdict(list)

    def cell(point: complex) -> tuple[int, int]:
        return math.floor(point.real / GAP), math.floor(point.imag / GAP)

    def is_clear(point: complex) -> bool:
        x, y = cell(point)
        near = (p for i in (x - 1, x, x + 1) for j in (y - 1, y, y + 1) for p in cells[i, j])
        return all(abs(point - other) >= GAP for other in near)

    placed = []
    for start in wanted:
        point, step = start, 0
        while not is_clear(point):
            step += 1
            point = start + cmath.rect(
                GAP * (0.2 * math.sqrt(step) + step / 80), step * _GOLDEN_ANGLE
            )
        cells[cell(point)].append(point)
        placed.append(point)
    return placed
