"""The engine of the Vehicle Routing twin."""

import os
from pathlib import Path

from hyflex_bridge.catalog import DOMAINS
from hyflex_bridge.domains.twin import Twin, java_double
from hyflex_bridge.domains.vrp.construction import construct, customer_table
from hyflex_bridge.domains.vrp.heuristics import COMBINE, COMBINE_LONGEST, TWO_OPT_STAR, mutate
from hyflex_bridge.domains.vrp.instance import Instance, load_instance
from hyflex_bridge.domains.vrp.model import DEPOT, build_model
from hyflex_bridge.domains.vrp.plan import Plan, blank
from hyflex_bridge.domains.vrp.rebuilding import combine
from hyflex_bridge.domains.vrp.work import COUNTERS, counted_comparison, counted_copy
from hyflex_bridge.engine import SCRATCH_SLOT
from hyflex_bridge.lean import specialised

_CROSSOVERS = (COMBINE, COMBINE_LONGEST)


class VrpTwin(Twin[Plan]):
    """Vehicle Routing, in which estimates rule most moves out and the JAR's sums judge the rest."""

    info = DOMAINS["VRP"]
    counters = COUNTERS

    _checks_return = False

    def load(self, instance: int) -> None:
        self.use(load_instance(instance))

    def load_file(self, path: Path, pick: str | None) -> None:
        """Heuristics 8 and 9 can bring a vehicle home late. On a user's file that is undone."""
        super().load_file(path, pick)
        self._checks_return = self.instance.may_return_late()

    def use(self, instance: Instance) -> None:
        self.instance = instance
        self._model = model = build_model(instance, self.rng, self.work)
        self._table = customer_table(model.sites)
        self._spare = plan = self.blank()
        self._construct = specialised(construct, model, self._table, plan)
        self._mutate = specialised(mutate, model, 0, 0.0, 0.0, plan, plan, plan)
        self._combine = specialised(combine, model, False, plan, plan, plan)
        self._copy = specialised(counted_copy, self.work, plan, plan)
        self._same = specialised(counted_comparison, self.work, plan, plan)

    def blank(self) -> Plan:
        return blank(len(self.instance.x))

    def initialise(self, slot: int) -> float:
        return self._construct(self._model, self._table.copy(), self.slots[slot])

    def apply(self, heuristic: int, source: int, target: int) -> float:
        if heuristic in _CROSSOVERS:
            self.missed[heuristic] += 1
        checked = self._checks_return and heuristic >= TWO_OPT_STAR
        parent, child = self.slots[source], self.slots[SCRATCH_SLOT if checked else target]
        value = self._mutate(
            self._model, heuristic, self.intensity, self.depth, parent, child, self._spare
        )
        return self._keep_if_punctual(parent, child, target) if checked else value

    def _keep_if_punctual(self, parent: Plan, child: Plan, target: int) -> float:
        last = child.routes["last"][: child.summary["routes"][0]]
        kept = parent if self.instance.is_late(last, child.stops["arrival"][last]).any() else child
        self._copy(self.work, kept, self.slots[target])
        return float(kept.summary["objective"][0])

    def cross(self, heuristic: int, first: int, second: int, target: int) -> float:
        if heuristic not in _CROSSOVERS:
            return self.apply(heuristic, first, target)
        slots, child, longest = self.slots, self._spare, heuristic == COMBINE_LONGEST
        value = self._combine(self._model, longest, slots[first], slots[second], child)
        self._spare, slots[target] = slots[target], child
        return value

    def copy(self, source: int, target: int) -> None:
        self._copy(self.work, self.slots[source], self.slots[target])

    def equal(self, first: int, second: int) -> bool:
        return self._same(self.work, self.slots[first], self.slots[second])

    def text(self, slot: int) -> str:
        plan = self.slots[slot]
        following, arrivals = plan.stops["next"].tolist(), plan.stops["arrival"].tolist()
        lines = []
        for number, site in enumerate(plan.routes["first"][: plan.summary["routes"][0]].tolist()):
            visits = [DEPOT, site]
            while visits[-1] != DEPOT:
                visits.append(following[visits[-1]])
            lines.append(f"Route {number}")
            lines += [f"Location{at} visited at {java_double(arrivals[at])}" for at in visits]
        return "".join(line + os.linesep for line in lines)
