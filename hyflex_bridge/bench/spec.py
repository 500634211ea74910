"""An experiment as users describe it, in flags or in a TOML file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from hyflex_bridge.backends import FoundDomain, find_domain
from hyflex_bridge.bench.budget import CHESC_BUDGET, Budget
from hyflex_bridge.catalog import DOMAINS, SUITES
from hyflex_bridge.errors import UsageError, users_code
from hyflex_bridge.instance_file import InstanceFile
from hyflex_bridge.instances.reading import read_instance
from hyflex_bridge.params import explain
from hyflex_bridge.references import absolute
from hyflex_bridge.settings import read_settings

MAX_RUNS = 10_000
_BUDGETS = ("seconds", "reference_seconds", "steps")


class AgentSpec(BaseModel):
    """An agent with a set of parameters. Relative paths in either start from `folder`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    agent: str
    name: str | None = Field(None, min_length=1, max_length=200)
    params: dict[str, Any] = {}
    folder: Path = Path()


class Spec(BaseModel):
    """Agents, the instances that they run on, and the terms of each run."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    agents: list[AgentSpec] = []
    suite: str | None = None
    domains: list[str] = []
    instances: list[int] = []
    instance_files: list[str] = []
    runs: int = Field(31, ge=1, le=MAX_RUNS)
    seed: int = Field(0, ge=-(2**63), lt=2**63)
    seconds: float | None = None
    reference_seconds: float | None = None
    steps: int | None = None
    backend: Literal["java", "python"] = "java"
    clock: Literal["real", "simulated"] = "real"

    @field_validator("agents", "domains", "instances", "instance_files", mode="before")
    @classmethod
    def _one_or_many(cls, value: object) -> object:
        return value if isinstance(value, list | tuple) else [value]

    @field_validator("suite", "backend", "clock", mode="before")
    @classmethod
    def _any_case(cls, value: object) -> object:
        return value.lower() if isinstance(value, str) else value

    @classmethod
    def build(cls, file: Path | None = None, **flags: Any) -> Self:
        """Read a spec file, if there is one, and let each flag that is given override it."""
        values = (
            {key.lower().replace("-", "_"): v for key, v in read_settings(file).items()}
            if file
            else {}
        )
        if file and "agents" in values:
            listed = values["agents"] if isinstance(values["agents"], list) else [values["agents"]]
            tables = [item if isinstance(item, Mapping) else {"agent": item} for item in listed]
            values["agents"] = [{"folder": file.parent, **table} for table in tables]
        given = {key: value for key, value in flags.items() if value not in (None, (), [])}
        if budget := given.pop("budget", None):
            given |= dict.fromkeys(_BUDGETS) | {budget.unit: budget.amount}
        if unknown := sorted(values.keys() - cls.model_fields.keys()):
            raise UsageError(
                f"{file} has the key {unknown[0]!r}; the keys are {', '.join(cls.model_fields)}."
            )
        try:
            spec = cls.model_validate(values | given)
        except ValidationError as error:
            raise UsageError(f"Bad setting {explain(error)}") from None
        folder = file.parent if file else Path()
        beside_the_file = {
            "domains": [absolute(name, folder) for name in spec.domains],
            "instance_files": [str(folder / Path(f).expanduser()) for f in spec.instance_files],
        }
        return spec.model_copy(update={k: v for k, v in beside_the_file.items() if k not in given})

    @property
    def budget(self) -> Budget:
        asked = Budget.one_of(self.seconds, self.reference_seconds, self.steps) or CHESC_BUDGET
        return asked.under(self.clock, self.backend)

    def found_domains(self) -> dict[str, FoundDomain]:
        """The domains that the spec names, or else all nine, under the names that results carry."""
        found: dict[str, FoundDomain] = {}
        for name in self.domains or DOMAINS:
            with users_code(name):
                domain = find_domain(name)
            if found.setdefault(domain.info.name, domain).reference != domain.reference:
                raise UsageError(f"Two domains are named {domain.info.name}; rename one.")
        return found

    def targets(self) -> list[tuple[str, int | InstanceFile]]:
        """The instances, as ``(domain, id or file)``.

        With no suite, they are the named ids and files, or else each domain's competition
        instances, or all of a domain that was not in the competition.
        """
        domains = self.found_domains()
        chosen: list[tuple[str, int | InstanceFile]] = []
        if self.suite is not None:
            chosen += self._from_suite(self.suite, list(domains) if self.domains else [])
        elif self.instances or not self.instance_files:
            infos = [d.info for d in domains.values() if self.domains or d.info.competition]
            for info in infos:
                ids = dict.fromkeys(self.instances) or info.competition or range(info.instances)
                chosen += [(info.name, instance) for instance in ids]
        if self.instance_files:
            if len(domains) != 1:
                raise UsageError("Instance files go with exactly one domain; name it.")
            files = (InstanceFile.parse(text) for text in self.instance_files)
            chosen += [
                (next(iter(domains)), file) for file in {file.key: file for file in files}.values()
            ]
        if not chosen:
            raise UsageError(f"{', '.join(domains)} has no instances of its own; name some files.")
        for name, instance in chosen:
            domains[name].check_backend(self.budget.backend_on(name, self.backend))
            if isinstance(instance, int):
                domains[name].info.check_instance(instance)
            elif not domains[name].own:
                read_instance(name, instance.path, instance.pick)  # a bad one costs no run
        return chosen

    def _from_suite(self, suite: str, domains: list[str]) -> list[tuple[str, int]]:
        if suite not in SUITES:
            raise UsageError(f"The suites are {', '.join(SUITES)}, not {suite!r}.")
        chosen = [
            (domain, instance)
            for domain, instance in SUITES[suite]
            if domain in (domains or DOMAINS) and instance in (self.instances or [instance])
        ]
        covered = {*target for target in chosen}
        ids = " or ".join(map(str, self.instances))
        missing = [f"{domain} {ids}".strip() for domain in domains if domain not in covered]
        missing += [f"instance {i} there" for i in self.instances if i not in covered]
        if missing:
            raise UsageError(f"The suite {suite} has no {missing[0]}; choose another, such as all.")
        return chosen
