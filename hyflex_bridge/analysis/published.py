"""Other people's results: downloaded from pinned addresses, checked by hash, and read as frames."""

import logging
import os
import re
import sys
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd
lazy import pooch

from hyflex_bridge.cache import cache_dir, writable_cache_dir
from hyflex_bridge.catalog import SUITES, domain_info
from hyflex_bridge.digests import sha256_of
from hyflex_bridge.errors import SetupError, UsageError

SOURCES: dict[str, Any] = tomllib.loads((files(__package__) / "sources.toml").read_text("utf-8"))

# In the order of the numbers that start their files' names.
ENTRANTS = (
    *("VNS-TW", "SA-ILS", "DynILS", "ML", "AdapHH", "KSATS-HH", "EPH", "GenHive", "PHUNTER"),
    *("ACO-HH", "HAHA", "ISEA", "GISS", "SelfSearch", "XCJ", "AVEG-Nep", "MCHH-S", "HAEA"),
    *("Ant-Q", "NAHH"),
)

# The 2015 study ran two of the entrants again.
_RERUNS = {"Adap-HH": "AdapHH-2015", "EPH": "EPH-2015"}
LATER_AGENTS = ("TS-ILS", "FS-ILS", "NR-FS-ILS", *_RERUNS.values(), "AA-HH", "ANW-HH")

STUDY_CAVEAT = (
    "The published runs of 2015 look shorter than CHeSC's budget, which favours their rivals."
)
"""Said wherever they are ranked beside other runs. docs/timing.md has the evidence."""

_COLUMNS = ["agent", "domain", "instance", "best"]


def chesc_medians() -> pd.DataFrame:
    """The 20 entrants of 2011 as ``agent, domain, instance, best``; each best is a median of 31."""
    rows = []
    for path in _fetch("chesc2011"):
        agent = ENTRANTS[int(path.name.split()[0]) - 1]
        medians = path.read_text("ascii").replace(",", " ").split()
        rows += [
            (agent, *target, float(median))
            for target, median in zip(SUITES["chesc2011"], medians, strict=True)
        ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def published_runs(agents: tuple[str, ...] = LATER_AGENTS) -> pd.DataFrame:
    """The single runs of later agents, 31 an instance, as ``agent, domain, instance, best``."""
    known = {name.casefold(): name for name in LATER_AGENTS}
    known |= {name.removesuffix("-2015").casefold(): name for name in _RERUNS.values()}
    for agent in agents:
        if agent.casefold() not in known:
            raise UsageError(f"Runs are published of {', '.join(LATER_AGENTS)}, not {agent!r}.")
    wanted = {known[agent.casefold()] for agent in agents}
    frames = [_ts_ils_runs()] if "TS-ILS" in wanted else []
    if wanted != {"TS-ILS"}:
        frames.append(_study_runs())
    runs = pd.concat(frames, ignore_index=True)
    return runs[runs["agent"].isin(wanted)].reset_index(drop=True)


def from_study(published: pd.DataFrame) -> pd.Series:
    """Which of some published runs are the 2015 study's. A name may have a label after it."""
    return ~published["agent"].str.startswith("TS-ILS")


def _study_runs() -> pd.DataFrame:
    (path,) = _fetch("adriaensen2015")
    table = pd.read_csv(path, skipinitialspace=True, converters={"f": float})
    domains = {name: domain_info(name).name for name in table["domain"].unique()}
    columns = [table["method"].replace(_RERUNS), table["domain"].map(domains)]
    return pd.concat([*columns, table["index"], table["f"]], axis="columns", keys=_COLUMNS)


def _ts_ils_runs() -> pd.DataFrame:
    rows = []
    for path in _fetch("adubi2021"):
        domain, instance = re.findall(r"^([A-Z]+)(\d+)", path.name)[0]
        runs, _, _summary = path.read_text("ascii").partition("Median")
        values = [line.split()[-1] for line in runs.splitlines() if line.strip()]
        rows += [("TS-ILS", domain_info(domain).name, int(instance), float(v)) for v in values]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _fetch(source: str) -> list[Path]:
    """The source's files, from ``HYFLEX_REFERENCE_DIR`` if that is set, else from the cache."""
    own = os.environ.get("HYFLEX_REFERENCE_DIR")
    folder = Path(own, source).expanduser() if own else cache_dir("published", source)
    hashes: dict[str, str] = SOURCES[source]["files"]
    lacking = [name for name in hashes if _hash(folder / name) != hashes[name]]
    if lacking and own:
        raise SetupError(
            f"{folder / lacking[0]} is missing or is not the published file; replace it, "
            "or unset HYFLEX_REFERENCE_DIR to have it downloaded."
        )
    if lacking:
        _download(source, lacking)
    return [folder / name for name in hashes]


def _hash(path: Path) -> str | None:
    return sha256_of(path) if path.is_file() else None


def _download(source: str, names: list[str]) -> None:
    print(f"Fetching the published results ({source}, once)...", file=sys.stderr)
    pooch.get_logger().setLevel(logging.WARNING)
    folder = writable_cache_dir("published", source)
    for name in names:
        address = SOURCES[source]["address"] + quote(name)
        digest, downloader = SOURCES[source]["files"][name], pooch.HTTPDownloader(timeout=15)
        try:
            pooch.retrieve(address, digest, name, folder, downloader=downloader)
        except (OSError, ValueError) as error:
            why = "its hash is wrong" if "SHA256" in str(error) else type(error).__name__
            raise SetupError(
                f"Could not download the published results from {address} ({why}); run "
                "'hyflex score --published all' on a machine with internet, copy the folder "
                "'published' from its cache, and point HYFLEX_REFERENCE_DIR at the copy."
            ) from None
