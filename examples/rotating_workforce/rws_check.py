"""An independent check of a schedule, which shares only the reader with the search.

python rws_check.py INSTANCE.txt SOLUTION.json
"""

import json
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import click
from rws_instance import OFF, Instance, Limits, read

from hyflex_bridge.errors import UsageError


class Violation(NamedTuple):
    what: str
    size: int


def violations(instance: Instance, schedule: str) -> list[Violation]:
    """All that is wrong with a schedule, given as a line of shift names for each employee."""
    rows = [line.split() for line in schedule.strip().splitlines()]
    if len(rows) != instance.employees or any(len(row) != instance.week for row in rows):
        raise UsageError(f"A schedule has {instance.employees} lines of {instance.week} days.")
    days = [*row for row in rows]
    limits = {OFF: instance.off_block} | {shift.name: shift.block for shift in instance.shifts}
    if unknown := sorted(set(days) - limits.keys()):
        raise UsageError(f"The shifts are {', '.join(limits)}, not {unknown[0]!r}.")
    found = []
    for shift in instance.shifts:
        for weekday, needed in enumerate(shift.demand):
            if (staff := sum(row[weekday] == shift.name for row in rows)) != needed:
                what = f"{shift.name} has {staff} staff on weekday {weekday + 1}, not {needed}"
                found.append(Violation(what, abs(staff - needed)))
    for name, allowed in limits.items():
        found += _blocks(name, [day == name for day in days], allowed)
    found += _blocks("work", [day != OFF for day in days], instance.work_block)
    for sequence in instance.forbidden:
        for start in range(len(days)):
            if all(days[(start + k) % len(days)] == name for k, name in enumerate(sequence)):
                found.append(Violation(f"{' '.join(sequence)} from day {start + 1}", 1))
    return found


def _blocks(name: str, member: Sequence[bool], allowed: Limits) -> Iterator[Violation]:
    if all(member):
        yield Violation(f"the block of {name} never ends", len(member))
        return
    # From a day outside every block, so that none is cut in two.
    offset = member.index(False)
    cycle = [day % len(member) for day in range(offset, offset + len(member))]
    for inside, group in groupby(cycle, member.__getitem__):
        block = list(group)
        size = max(allowed.least - len(block), len(block) - allowed.most)
        if inside and size > 0:
            what = f"a block of {name} from day {block[0] + 1} has {len(block)} days"
            yield Violation(f"{what}, not {allowed.least}-{allowed.most}", size)


@click.command()
@click.argument("instance", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("solution", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(instance: Path, solution: Path) -> None:
    """Check the SOLUTION that 'hyflex run --solution' wrote. Exit with 1 if it is infeasible."""
    try:
        schedule = json.loads(solution.read_bytes())["solution"]["text"]
    except ValueError, LookupError, TypeError:
        raise click.UsageError(f"{solution} is not from 'hyflex run --solution'.") from None
    try:
        found = violations(read(instance), str(schedule))
    except UsageError as error:
        raise click.UsageError(str(error)) from None
    click.echo("\n".join(violation.what for violation in found) or "feasible")
    raise SystemExit(bool(found))


if __name__ == "__main__":
    main()
