"""Finding an agent: a registered name, ``file.py:Class``, ``module:Class`` or a JAR."""

import difflib
import inspect
from importlib.metadata import EntryPoint, entry_points

from hyflex_bridge.errors import UsageError
from hyflex_bridge.hyper_heuristic import HyperHeuristic
from hyflex_bridge.references import in_jar, load_class
lazy from hyflex_bridge.java.own_agent import java_agent


def registered_agents() -> dict[str, EntryPoint]:
    points = entry_points(group="hyflex.agents")
    return {point.name: point for point in sorted(points, key=lambda point: point.name)}


def load_agent(reference: str) -> type[HyperHeuristic]:
    """The class of an agent. An error in the agent's own code is raised as it is."""
    if jar := in_jar(reference):
        return java_agent(*jar)
    found = load_class(reference) if ":" in reference else _registered(reference).load()
    if not (isinstance(found, type) and issubclass(found, HyperHeuristic)):
        raise UsageError(f"{reference} is not a subclass of hyflex_bridge.HyperHeuristic.")
    if inspect.isabstract(found):
        missing = ", ".join(sorted(found.__abstractmethods__))
        raise UsageError(f"{reference} does not define {missing}.")
    return found


def _registered(name: str) -> EntryPoint:
    points = registered_agents()
    by_folded = {known.casefold(): point for known, point in points.items()}
    if point := by_folded.get(name.casefold().replace("_", "-")) or by_folded.get(name.casefold()):
        return point
    if name.endswith((".py", ".jar")):
        raise UsageError(f"Name the agent's class too, as in {name}:MyAgent.")
    close = difflib.get_close_matches(name.casefold(), points, n=3, cutoff=0.4) or ["ts-ils"]
    raise UsageError(
        f"There is no agent {name!r}; give a name that 'hyflex agents' lists "
        f"(such as {', '.join(close)}), file.py:Class or module:Class."
    )
