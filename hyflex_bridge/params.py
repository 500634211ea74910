"""An agent's parameters: one declaration for ``--set``, specs, the docs and the tuner."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from hyflex_bridge.errors import UsageError


class Params(BaseModel):
    """Base of every agent's frozen parameters.

    ``presets`` names sets of values. ``preset=NAME`` applies one, and other values override it.
    A field of type ``Path`` names a file whose content is part of a result's identity.
    """

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}

    @classmethod
    def redefault[T](cls, name: str, default: T) -> T:
        """Declare a field of this class again in a subclass, with another default."""
        field = cls.model_fields[name]
        bounds = {key: value for bound in field.metadata for key, value in asdict(bound).items()}
        return Field(  # type: ignore[no-any-return]
            default,
            description=field.description,
            json_schema_extra=field.json_schema_extra,
            **bounds,
        )

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Check values that a user gave, as text or as Python objects."""
        values = dict(values)
        if cls.presets and "preset" in values:
            preset = str(values.pop("preset"))
            if preset not in cls.presets:
                raise UsageError(f"The presets are {', '.join(cls.presets)}, not {preset!r}.")
            values = {**cls.presets[preset], **values}
        if unknown := sorted(values.keys() - cls.model_fields.keys()):
            known = ", ".join(cls.model_fields) or "none"
            raise UsageError(f"There is no parameter {unknown[0]!r}; the agent has: {known}.")
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise UsageError(f"Bad parameter {explain(error)}") from None


def explain(error: ValidationError) -> str:
    """One sentence for the first of pydantic's complaints."""
    first = error.errors()[0]
    reason = first["msg"].removeprefix("Value error, ").rstrip(".")
    if not first["loc"]:
        return f"values: {reason}."
    given = "" if first["type"] == "missing" else f"={first['input']!r}"
    return f"{'.'.join(map(str, first['loc']))}{given}: {reason}."


def tuned[T](default: T, low: float, high: float, *, log: bool = False, **field: Any) -> T:
    """Declare a number with the range that the tuner searches.

    Other keywords go to pydantic's ``Field``: ``description``, and bounds such as ``gt`` and
    ``le`` on what is valid at all.
    """
    return Field(default, json_schema_extra={"range": [low, high], "log": log}, **field)  # type: ignore[no-any-return]
