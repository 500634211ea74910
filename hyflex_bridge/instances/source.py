"""A cursor over the text of an instance file, whose errors give the line."""

import re
import reprlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from hyflex_bridge.errors import UsageError

INT_MAX = 2**31 - 1
"""The JARs keep an instance's numbers in 32 bits."""

_NUMBER = r"[-+]?+(?:\d++\.?+\d*+|\.\d++)(?:[eE][-+]?+\d++)?(?!\S)"
_NOT_A_NUMBER = re.compile(rf"(?<!\S)(?!{_NUMBER})\S+", re.ASCII)
_UNUSUAL = re.compile(r"[^\d\s-]|-(?:(?<=\S-)|(?!\d))", re.ASCII)
_WORD = re.compile(r"\S+", re.ASCII)
_LINE = re.compile(r"\S.*", re.ASCII)


def shown(text: str) -> str:
    """A piece of a file, cut to a length that suits a message."""
    return reprlib.repr(text.strip())


class Source:
    """A file's text, read from the top. Blank lines and ``#`` comments do not count.

    It keeps offsets, never a list of lines or words, so a file costs a few times its size.

    Attributes
    ----------
    original, text
        The text with its comments, and without. Both have the same lines.
    at, end
        The offsets between which the unread text lies.
    last
        The offset of the line that was read last.
    """

    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = self.original = text
        self.drop(r"#.*|\x1a")  # DOS ended a file with Ctrl-Z

    def drop(self, pattern: str) -> None:
        """Delete what matches within a line, and go back to the top."""
        self.text = re.sub(pattern, "", self.text, flags=re.MULTILINE | re.ASCII)
        self.at, self.end, self.last = 0, len(self.text), 0

    def error(self, problem: str, offset: int | None = None) -> UsageError:
        """An error at an offset, by default in the line that was read last."""
        line = self.text.count("\n", 0, self.last if offset is None else offset) + 1
        return UsageError(f"{self.name}, line {line}: {problem}.")

    def find(self, pattern: str) -> list[re.Match[str]]:
        """The matches in the unread text, in any letter case."""
        compiled = re.compile(pattern, re.MULTILINE | re.ASCII | re.IGNORECASE)
        return list(compiled.finditer(self.text, self.at, self.end))

    def peek(self) -> str:
        """The next line, which stays unread, or nothing at the end."""
        found = _LINE.search(self.text, self.at, self.end)
        return found[0].rstrip(" \t\r") if found else ""

    def line(self, what: str, pattern: str = ".*") -> re.Match[str]:
        """Read the next line, which matches the pattern in any letter case."""
        text = self.peek()
        if not (found := _LINE.search(self.text, self.at, self.end)):
            raise self.error(f"expected {what}, but nothing follows")
        self.last, self.at = found.span()
        if not (match := re.fullmatch(pattern, text, re.ASCII | re.IGNORECASE)):
            raise self.error(f"expected {what}, not {shown(text)}")
        return match

    def header(self, what: str, widths: Sequence[int], label: str = "") -> Numbers:
        """Read a line of one of several counts of numbers, after a label given as a pattern."""
        match = self.line(what, rf"{label}(.*)")
        if _NOT_A_NUMBER.search(match[1]) or len(match[1].split()) not in widths:
            raise self.error(f"expected {what}, not {shown(match[0])}")
        return self._numbers(self.last + match.start(1), self.at)

    def numbers(self, end: int | None = None) -> Numbers:
        """Read all the numbers up to an offset, by default to the end."""
        start, self.at = self.at, self.end if end is None else end
        # The first search is several times as fast, and settles files of whole numbers.
        if _UNUSUAL.search(self.text, start, self.at) and (
            bad := _NOT_A_NUMBER.search(self.text, start, self.at)
        ):
            raise self.error(f"expected a number, not {shown(bad[0])}", bad.start())
        return self._numbers(start, self.at)

    def choose(self, names: Sequence[str], pick: str | None) -> int:
        """The index of the picked instance. A name, which may be empty, beats a position."""
        if pick is None and len(names) == 1:
            return 0
        if pick and names.count(pick) == 1:
            return names.index(pick)
        if pick and re.fullmatch("[0-9]{1,9}", pick) and 1 <= int(pick) <= len(names):
            return int(pick) - 1
        named = [shown(name) for name in names if name and names.count(name) == 1][:3]
        by_name = f" or by name ({', '.join(named)}{', ...' * (len(names) > 3)})" if named else ""
        count = "1 instance" if len(names) == 1 else f"{len(names)} instances"
        raise UsageError(
            f"{self.name} holds {count}; pick one by position (1-{len(names)}){by_name}"
            + ("." if pick is None else f", not {pick!r}.")
        )

    def narrow(self, starts: Sequence[int], names: Sequence[str], pick: str | None) -> None:
        """Keep to the picked instance, given the offset at which each begins."""
        chosen = self.choose(names, pick)
        self.at, self.end = [*starts, self.end][chosen : chosen + 2]
        self.last = self.at

    def _numbers(self, start: int, end: int) -> Numbers:
        blank = not _WORD.search(self.text, start, end)  # NumPy reads white space alone as -1
        values = np.zeros(0) if blank else np.fromstring(self.text[start:end], sep=" ")
        return Numbers(self, start, end, values, range(len(values)))


@dataclass(frozen=True)
class Numbers:
    """Some of the numbers between two offsets. A slice of them still knows its lines.

    Attributes
    ----------
    places
        Where each value comes among all the words between the offsets.
    """

    source: Source
    start: int
    end: int
    values: NDArray[np.float64]
    places: range

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, part: slice) -> Numbers:
        return Numbers(self.source, self.start, self.end, self.values[part], self.places[part])

    def error(self, index: int, problem: str) -> UsageError:
        """An error in the line of one value."""
        return self.source.error(problem, self._word(index).start() if len(self) else None)

    def require(self, valid: NDArray[np.bool_], rule: str) -> None:
        """Raise for the first value that is not valid."""
        if not valid.all():
            index = int(valid.argmin())
            raise self.error(index, f"{rule}, not {shown(self._word(index)[0])}")

    def whole(self, what: str, low: int = -INT_MAX, high: int = INT_MAX) -> NDArray[np.int64]:
        """The values, which are whole numbers in a range."""
        values = self.values
        valid = (values >= low) & (values <= high) & (values == np.floor(values))
        self.require(valid, f"{what} is a whole number from {low} to {high}")
        return values.astype(np.int64)

    def one(self, index: int, what: str, low: int, high: int) -> int:
        """One value, which is a whole number in a range."""
        return int(self[index : index + 1].whole(what, low, high)[0])

    def expect(self, count: int, what: str, width: int = 1) -> None:
        """Raise unless there are as many things, of ``width`` numbers each, as the header says."""
        if len(self) != count * width:
            raise self.error(
                min(count * width, len(self) - 1),
                f"the header calls for {count} {what}, but there are {len(self) // width}",
            )

    def columns(self, width: int, what: str) -> list[Numbers]:
        """The columns, where each line holds ``width`` numbers."""
        self.check_rows(width, what)
        return [self[column::width] for column in range(width)]

    def check_rows(self, width: int, what: str) -> None:
        """Raise for the first line that does not hold ``width`` numbers."""
        other = rf"\n(?![^\S\n]*+(?:\S++[^\S\n]*+){{{width}}}$)[^\S\n]*+(\S.*)"
        pattern = re.compile(other, re.MULTILINE | re.ASCII)
        if bad := pattern.search(self.source.text, self.start, self.end):
            raise self.source.error(f"expected {what}, not {shown(bad[1])}", bad.start(1))

    def check_numbering(self, what: str) -> None:
        """Raise unless the values count up from 0 or from 1."""
        first = int(len(self) > 0 and self.values[0] != 0)
        valid = self.values == np.arange(first, first + len(self))
        if not valid.all():
            self.require(valid, f"expected {what} number {first + valid.argmin()}")

    def _word(self, index: int) -> re.Match[str]:
        words = _WORD.finditer(self.source.text, self.start, self.end)
        return next(islice(words, self.places[index], None))
