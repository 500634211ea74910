"""The two agents that ``hyflex compare`` is asked about, from the words that name them."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from hyflex_bridge.analysis.published import LATER_AGENTS, from_study, published_runs
from hyflex_bridge.analysis.runs import read_runs
from hyflex_bridge.analysis.terms import CHESC_TERMS, StatedTerms, terms_of
from hyflex_bridge.errors import UsageError

_PUBLISHED = "published:"


class Side(NamedTuple):
    """One agent's runs, where they come from, and their budget and backend if those are known."""

    name: str
    origin: str
    runs: pd.DataFrame
    terms: StatedTerms | None
    from_study: bool = False


def read_sides(words: Sequence[str]) -> tuple[Side, Side]:
    """From ``SOURCE``, which holds two agents, from ``A B``, or from ``SOURCE A B``."""
    if not 1 <= len(words) <= 3:
        raise UsageError(f"Give SOURCE, A B, or SOURCE A B, not {len(words)} arguments.")
    within = {} if len(words) == 2 else _agents_in(words[0])
    if len(words) == 1 and len(within) != 2:
        raise UsageError(
            f"{words[0]} holds runs of {_listed(within)}; name two agents after it, "
            "or give a second source."
        )
    a, b = within.values() if len(words) == 1 else (_side(word, within) for word in words[-2:])
    if (a.name, a.origin) == (b.name, b.origin):
        raise UsageError(f"Both sides are {a.name} from {a.origin}; name two agents.")
    if a.name == b.name:
        a, b = (side._replace(name=f"{side.name} ({side.origin})") for side in (a, b))
    return a, b


def _side(word: str, within: dict[str, Side]) -> Side:
    if word in within:
        return within[word]
    # An agent's name may hold colons too, as in results:mine.py:Mine.
    ends = [len(word), *(position for position, letter in enumerate(word) if letter == ":")]
    for end in ends:
        if os.path.exists(source := word[:end]):
            agents, name = _agents_in(source), word[end + 1 :]
            if name in agents or (not name and len(agents) == 1):
                return agents[name or next(iter(agents))]
            raise UsageError(
                f"{source} holds runs of {_listed(agents)}; name one, as in "
                f"{source}:{next(iter(agents))}" + (f", not {name!r}." if name else ".")
            )
    # Only in this spelling, or a slip in the name of one's own ts-ils would go unnoticed.
    if word.startswith(_PUBLISHED) or word in LATER_AGENTS:
        runs = published_runs((word.removeprefix(_PUBLISHED),))
        name = f"{runs['agent'].iloc[0]} (published)"
        return Side(name, "published", runs, CHESC_TERMS, bool(from_study(runs).any()))
    own = f"an agent of the source ({_listed(within)}), " if within else ""
    raise UsageError(
        f"{word!r} is not {own}a folder of results, a CSV file "
        f"or a published agent ({', '.join(LATER_AGENTS)})."
    )


def _agents_in(source: str) -> dict[str, Side]:
    if not os.path.exists(source):
        raise UsageError(f"There is no folder or file {source!r}.")
    runs = read_runs(Path(source))
    terms = terms_of(runs)
    return {
        str(name): Side(str(name), source, own, terms)
        for name, own in runs.groupby("agent", sort=False)
    }


def _listed(agents: dict[str, Side]) -> str:
    return ", ".join(list(agents)[:20]) + (" and others" if len(agents) > 20 else "")
