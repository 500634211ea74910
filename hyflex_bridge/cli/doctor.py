"""``hyflex doctor``"""

import click

from hyflex_bridge.errors import HyFlexError, SetupError
lazy from hyflex_bridge.backends import load_domain
lazy from hyflex_bridge.cache import writable_cache_dir
lazy from hyflex_bridge.catalog import DOMAINS
lazy from hyflex_bridge.java.jars import jar_of
lazy from hyflex_bridge.java.runtime import find_runtime


@click.command()
def doctor() -> None:
    """Check Java, the JARs and the cache, and name the fix for each fault."""
    checks = {"cache": _cache, "JARs": _jars, "Java": _java, "biased locking": _biased_locking}
    faults: set[str] = set()
    for name, check in checks.items():
        try:
            verdict, finding = "ok", check()
        except HyFlexError as error:
            verdict, finding = "FAULT", "see above" if str(error) in faults else str(error)
            faults.add(str(error))
        click.echo(f"{verdict:<6}{name:<16}{finding}")
    if faults:
        raise click.exceptions.Exit(1)


def _cache() -> str:
    return str(writable_cache_dir())


def _jars() -> str:
    jars = {jar_of(info) for info in DOMAINS.values()}
    return f"{len(jars)} in {jars.pop().parent}, with the official hashes"


def _java() -> str:
    runtime = find_runtime()
    return f"{runtime.version} at {runtime.home}"


def _biased_locking() -> str:
    try:
        load_domain("BP").engine.check_timing()
    except ImportError as error:
        raise SetupError(f"JPype does not load ({error}); install it again.") from None
    return "on, so timed Bin Packing runs line up with published ones"
