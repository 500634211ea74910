"""The critical-difference diagram of Demšar 2006."""

import math
from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from hyflex_bridge.analysis.report.canvas import INK, WIDTH, Legend


def cliques(ranks: Sequence[float], distance: float) -> list[tuple[int, int]]:
    """The first and last position of each longest run of sorted ranks within the distance."""
    found: list[tuple[int, int]] = []
    for first, low in enumerate(ranks):
        last = max(k for k, rank in enumerate(ranks) if rank - low < distance)
        if last > first and (not found or last > found[-1][1]):
            found.append((first, last))
    return found


def critical_difference(ranks: pd.Series[float], distance: float, legend: Legend) -> Figure:
    """`ranks` are the agents' mean ranks, the best first."""
    count, left = len(ranks), math.ceil(len(ranks) / 2)
    groups = cliques(list(ranks), distance)
    first_label = 0.2 + 0.08 * len(groups)
    depth = first_label + 0.22 * left
    # The vertical unit is an inch, downwards from the axis of ranks.
    figure = Figure(figsize=(WIDTH, depth + 0.75))
    halves = list(ranks.index[:left]), list(ranks.index[left:])
    before, after = ((legend.margin(half) + 0.7) / WIDTH for half in halves)
    axes = figure.add_axes((before, 0, 1 - before - after, depth / (depth + 0.75)))
    axes.set(xlim=(1, count), ylim=(depth, 0), yticks=[])
    axes.spines[["left", "bottom"]].set_visible(False)
    axes.spines["top"].set(visible=True, color=INK)
    axes.xaxis.tick_top()
    axes.set_xticks(range(1, count + 1, math.ceil(count / 10)))
    for place, (agent, rank) in enumerate(zip(ranks.index, ranks, strict=True)):
        on_left = place < left
        y = first_label + 0.22 * (place if on_left else count - 1 - place)
        x = 1 - 0.02 * (count - 1) if on_left else count + 0.02 * (count - 1)
        axes.plot([rank, rank, x], [0, y, y], color=legend.colours[agent], lw=1.2, clip_on=False)
        label = legend.labels[agent]
        words = f"{label} ({rank:.2f})" if on_left else f"({rank:.2f}) {label}"
        x += (-0.01 if on_left else 0.01) * (count - 1)
        axes.text(x, y, words, ha="right" if on_left else "left", va="center")
    for row, (first, last) in enumerate(groups):
        ends = [ranks.iloc[first], ranks.iloc[last]]
        axes.plot(ends, [0.1 + 0.08 * row] * 2, color=INK, lw=3, marker=".", ms=3, clip_on=False)
    if distance <= count - 1:
        axes.plot([1, 1 + distance], [-0.4, -0.4], color=INK, lw=1, marker="|", clip_on=False)
    axes.text(1, -0.5, f"critical distance {distance:.2f}")
    return figure
