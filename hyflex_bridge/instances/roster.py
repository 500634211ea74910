"""Personnel Scheduling's roster files, which are checked here and then parsed by the JAR."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from xml.etree.ElementTree import Element, TreeBuilder, tostring
from xml.parsers import expat

from hyflex_bridge.errors import UsageError
from hyflex_bridge.instances import roster_grammar as grammar
from hyflex_bridge.instances.source import Source, shown

MAX_DAYS = 1000
MAX_IDS = 1000
"""The most employees, shift types, contracts and so on."""


@dataclass(frozen=True)
class Instance:
    """A scheduling period, as XML with no comments, entities or stray white space."""

    xml: str


def read_roster(source: Source, pick: str | None = None) -> tuple[str]:
    document = _Document(source)
    root = document.root
    if root.tag != "SchedulingPeriod":
        raise document.error(root, f"expected <SchedulingPeriod>, not {_tag(root)}")
    source.choose([root.get("ID", "")], pick)
    document.check(root, (root.tag,))
    return (tostring(root, encoding="unicode"),)


def _tag(element: Element) -> str:
    return f"<{shown(element.tag)[1:-1]}>"


def _by_path[T](table: Mapping[str, T], path: tuple[str, ...]) -> T | None:
    """The entry for the longest end of the path."""
    for start in range(len(path)):
        if (key := "/".join(path[start:])) in table:
            return table[key]
    return None


@cache
def _rules(path: tuple[str, ...]) -> tuple[list[tuple[list[str], str]] | None, str | None, str]:
    """An element's children, as names with ``?``, ``*`` or nothing; its attribute; its value."""
    children = _by_path(grammar.CHILDREN, path)
    parts = [(part.rstrip("?*").split("|"), part[-1]) for part in (children or "").split()]
    kind = _by_path(grammar.VALUES, path) or grammar.WHOLE
    return parts if children else None, _by_path(grammar.REQUIRED, path), kind


class _Document:
    """A tree that knows its lines, and what has been defined so far in a walk through it."""

    def __init__(self, source: Source) -> None:
        self._name = source.name
        self._lines: dict[Element, int] = {}
        self._ids: defaultdict[str, set[str]] = defaultdict(set)
        self._period: list[date] = []
        builder, parser = TreeBuilder(), expat.ParserCreate()

        def start(tag: str, attributes: dict[str, str]) -> None:
            own = {
                key: value for key, value in attributes.items() if not re.match("xmlns|xsi:", key)
            }
            self._lines[builder.start(tag, own)] = parser.CurrentLineNumber

        def refuse_doctype(*_: object) -> None:
            raise self._error_at(parser.CurrentLineNumber, "a roster file has no DOCTYPE")

        parser.StartElementHandler, parser.EndElementHandler = start, builder.end
        parser.CharacterDataHandler = builder.data
        parser.StartDoctypeDeclHandler = refuse_doctype
        try:
            parser.Parse(source.original, True)
        except expat.ExpatError as error:
            problem = f"expected the XML of a SchedulingPeriod ({expat.ErrorString(error.code)})"
            raise self._error_at(error.lineno, problem) from None
        self.root = builder.close()

    def error(self, element: Element, problem: str) -> UsageError:
        return self._error_at(self._lines[element], problem)

    def check(self, element: Element, path: tuple[str, ...]) -> None:
        """Check an element and all below it, and strip their white space."""
        parts, required, kind = _rules(path)
        self._check_attributes(element, path, required)
        element.text = (element.text or "").strip()
        if parts is None and not len(element):
            if element.text not in grammar.WILDCARDS.get(path[-2], ()) or "Shift" not in kind:
                self._check_value(element, _tag(element), element.text, kind)
            return
        self._check_order(element, parts or [])
        for child in element:
            if text := element.text or (child.tail or "").strip():
                raise self.error(child, f"{_tag(element)} holds elements, not {shown(text)}")
            child.tail = None
            self.check(child, (*path[-2:], child.tag))
        if element.text:
            raise self.error(element, f"{_tag(element)} holds elements, not {shown(element.text)}")

    def _error_at(self, line: int, problem: str) -> UsageError:
        return UsageError(f"{self._name}, line {line}: {problem}.")

    def _check_order(self, element: Element, parts: list[tuple[list[str], str]]) -> None:
        place = 0
        for names, count in parts:
            first = place
            while place < len(element) and element[place].tag in names:
                place += 1
                if count != "*":
                    break
            if place == first and count not in "?*":
                wanted = " or ".join(f"<{name}>" for name in names)
                if place < len(element):
                    child = element[place]
                    raise self.error(child, f"expected {wanted}, not {_tag(child)}")
                raise self.error(element, f"{_tag(element)} lacks {wanted}")
        if place < len(element):
            child = element[place]
            raise self.error(child, f"PS cannot take {_tag(child)} here, in {_tag(element)}")

    def _check_attributes(
        self, element: Element, path: tuple[str, ...], required: str | None
    ) -> None:
        for name, value in element.items():
            kind = _by_path(grammar.VALUES, (*path, f"@{name}"))
            if kind is None and name != "weight":
                raise self.error(element, f"PS cannot take the attribute {shown(name)}")
            self._check_value(element, f"the attribute {name}", value, kind or grammar.WHOLE)
        if required and not element.get(required):
            raise self.error(element, f"{_tag(element)} lacks the attribute {required}")
        if required == "ID":
            known, name = self._ids[element.tag], element.attrib["ID"]
            if name in known:
                raise self.error(element, f"a second {_tag(element)} has the ID {shown(name)}")
            if len(known) == MAX_IDS:
                raise self.error(element, f"there are at most {MAX_IDS} of {_tag(element)}")
            known.add(name)

    def _check_value(self, element: Element, what: str, text: str, kind: str) -> None:
        if kind in grammar.PATTERNS:
            valid, rule = bool(re.fullmatch(grammar.PATTERNS[kind], text, re.ASCII)), kind
        elif kind == grammar.DAY_IN_PERIOD:
            last = (self._period[1] - self._period[0]).days
            valid = bool(re.fullmatch("[0-9]{1,9}", text)) and int(text) <= last
            rule = f"a day from 0 to {last}"
        elif kind in (grammar.DATE, grammar.DATE_IN_PERIOD):
            valid, rule = self._judge_date(text, kind == grammar.DATE_IN_PERIOD)
        else:
            valid, rule = text in self._ids[kind], f"the ID of a <{kind}> above"
        if not valid:
            raise self.error(element, f"{what} is {rule}, not {shown(text)}")

    def _judge_date(self, text: str, in_period: bool) -> tuple[bool, str]:
        try:
            day = datetime.strptime(text, "%Y-%m-%d").date()
        except ValueError:
            return False, "a date as YYYY-MM-DD"
        if len(self._period) < 2:  # the first two dates in a file
            self._period.append(day)
            days = (day - self._period[0]).days + 1
            return 1 <= days <= MAX_DAYS, f"the end of a period of 1 to {MAX_DAYS} days"
        first, last = self._period
        return first <= day <= last or not in_period, f"a date from {first} to {last}"
