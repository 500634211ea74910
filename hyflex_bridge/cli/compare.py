"""``hyflex compare``"""

import click

from hyflex_bridge.cli import options
from hyflex_bridge.wording import counted
lazy from hyflex_bridge.analysis import comparison
lazy from hyflex_bridge.analysis.published import STUDY_CAVEAT
lazy from hyflex_bridge.analysis.ranks import domains_of
lazy from hyflex_bridge.analysis.sides import read_sides
lazy from hyflex_bridge.cli.captioned import print_captioned
lazy from hyflex_bridge.cli.terminal import note, print_json, waiting


@click.command()
@click.argument("words", metavar="[SOURCE] [A B]", nargs=-1, required=True)
@options.json_option
def compare(words: tuple[str, ...], as_json: bool) -> None:
    """Say whether agent A is better than agent B.

    A and B are each a folder of results or a CSV file, with :AGENT after it if it holds several;
    a published agent, such as TS-ILS; or an agent in SOURCE.

    \b
      hyflex compare results                  the two agents in it
      hyflex compare results hot cold         two of its agents
      hyflex compare new old:fs-ils           two folders
      hyflex compare runs.csv:mine TS-ILS     against published runs
    """
    with waiting("Comparing"):
        a, b = read_sides(words)
        result = comparison.compare(a.runs, b.runs, (a.name, b.name))
    sentence, notes = result.sentence, []
    if simulated := [side.name for side in (a, b) if side.terms and side.terms.simulated]:
        sentence += f" The clock of {' and '.join(simulated)} was simulated."
    if a.from_study != b.from_study:
        sentence += f" {STUDY_CAVEAT}"
    if a.terms and b.terms and a.terms.as_if_real() != b.terms.as_if_real():
        sentence += f" NOT COMPARABLE: {a.name} had {a.terms}, and {b.name} had {b.terms}."
    elif (known := a.terms or b.terms) and not (a.terms and b.terms):
        silent = b if a.terms else a
        notes.append(f"{silent.origin} states no budget; it is taken to be {known.as_if_real()}.")
    if result.unshared:
        notes.append(f"Left out: {counted(result.unshared, 'instance')} that only one agent has.")
    if as_json:
        records = {
            domain or "all": dict(
                zip(("wins", "ties", "losses"), result.record(domain), strict=True)
            )
            for domain in (None, *domains_of(result.instances))
        }
        print_json(
            {"a": a.name, "b": b.name, "verdict": result.verdict, "sentence": sentence}
            | {"p": result.p, **records.pop("all"), "domains": records}
            | {"instances": result.instances.to_dict("records")}
        )
    else:
        print_captioned(result.by_instance(), result.by_domain())
        click.echo(sentence)
    for text in notes:
        note(text)
