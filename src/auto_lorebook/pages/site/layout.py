"""A force-directed layout in near-linear time. The same graph always gets the same places.

Points are complex numbers, and no two end nearer than `GAP`.
"""

import cmath
import math
from collections import defaultdict
from collections.abc import Mapping
from operator import add, sub
from random import Random

GAP = 1.0

_ROUNDS = 100
_LAST_HEAT = 0.04
_GLIDE = 0.6  # how much of its speed a node keeps from round to round
_PAIRS = 1000  # how many pairs push each other in a round
_FEWEST = 4  # and at least this many for each node
_SPRING = 0.9  # times the logarithm of the count: a crowd needs tighter clusters
_WIDTH = 1.45  # screens are wider than they are high
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))

Ties = Mapping[tuple[int, int], float]


def layout(count: int, ties: Ties) -> list[complex]:
    """Lower numbers keep their places when nodes crowd. Nodes with no tie ring the others."""
    tied = sorted({node for pair in ties for node in pair})
    number = {node: at for at, node in enumerate(tied)}
    points = _settle(len(tied), {(number[a], number[b]): w for (a, b), w in ties.items()})
    wanted = dict(zip(tied, points, strict=True))
    rim = max(map(abs, wanted.values()), default=-GAP) + GAP
    for at, node in enumerate(node for node in range(count) if node not in number):
        wanted[node] = cmath.rect(math.sqrt(rim**2 + 0.6 * at), at * _GOLDEN_ANGLE)
    return _spaced([complex(wanted[n].real * _WIDTH, wanted[n].imag) for n in range(count)])


def _settle(count: int, ties: Ties) -> list[complex]:
    points = [cmath.rect(math.sqrt(node + 0.5), node * _GOLDEN_ANGLE) for node in range(count)]
    if not ties:
        return points
    springs = _springs(count, ties)
    stiffness = [2.0] * count
    for one, other, strength in springs:
        stiffness[one] += strength
        stiffness[other] += strength
    random, speeds = Random(0), [0j] * count
    for at in range(_ROUNDS):
        forces = _pushes(points, random)
        for one, other, strength in springs:
            pull = (points[other] - points[one]) * strength
            forces[one] += pull
            forces[other] -= pull
        heat = _LAST_HEAT ** (at / _ROUNDS)
        speeds = [
            _GLIDE * speed + (force - 0.7 * point) * (heat / stiff)
            for speed, force, point, stiff in zip(speeds, forces, points, stiffness, strict=True)
        ]
        points = list(map(add, points, speeds))
    return points


def _springs(count: int, ties: Ties) -> list[tuple[int, int, float]]:
    """A hub's springs are slack, or it would pull the whole graph into a ball."""
    load = [0.0] * count
    for (one, other), weight in ties.items():
        load[one] += weight
        load[other] += weight
    scale = _SPRING * max(1, math.log(count / 8))
    return [
        (a, b, scale * weight / math.sqrt(load[a] * load[b])) for (a, b), weight in ties.items()
    ]


def _pushes(points: list[complex], random: Random) -> list[complex]:
    """How hard all the others push each point, judged from a few of them."""
    count = len(points)
    half = count // 2  # a pair is met once, and both are pushed
    offsets = random.sample(range(1, half + 1), min(half, max(_FEWEST, _PAIRS // count)))
    share = half / len(offsets)
    soft, total = 0.05 * share, [0j] * count
    for offset in offsets:
        aways = map(sub, points, points[offset:] + points[:offset])
        pushes = [away * (share / (abs(away) ** 2 + soft)) for away in aways]
        total = list(map(add, total, pushes))
        if 2 * offset < count:  # or the pair was met from both ends
            total = list(map(sub, total, pushes[-offset:] + pushes[:-offset]))
    return total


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
