"""Building blocks of the config's schema, and its short error messages."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic_core import PydanticCustomError

Item = TypeVar("Item")


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"expected a number, not {str(value).lower()}")
    return value


def _whole(value: Any) -> Any:
    """YAML reads 1e8 as text, which pydantic accepts for a float but not for an integer."""
    if isinstance(value, str) and "e" in value.lower():
        try:
            return float(value)
        except ValueError:
            return value
    return _not_boolean(value)


def switched_on(entries: Any) -> Any:
    """An overlay cannot remove a key, so `null` switches an entry off."""
    if isinstance(entries, Mapping):
        return {name: entry for name, entry in entries.items() if entry is not None}
    return {} if entries is None else entries


def _distinct(values: list[Item]) -> list[Item]:
    for position, value in enumerate(values):
        if value in values[:position]:
            raise ValueError(f"{value} is listed twice")
    return values


def _existing(path: Path) -> Path:
    if not (path := path.expanduser()).is_file():
        raise ValueError(f"there is no file {path} (relative paths start from {Path.cwd()})")
    return path


ExistingFile = Annotated[Path, AfterValidator(_existing)]
Text = Annotated[str, BeforeValidator(str)]  # YAML reads a column named 7 as a number
Integer = Annotated[int, BeforeValidator(_whole)]
Count = Annotated[Integer, Field(ge=1)]
Real = Annotated[float, BeforeValidator(_not_boolean), Field(allow_inf_nan=False)]
# Names become parts of paths and of rule names.
Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,47}$")]
Entries = Annotated[dict[Name, Item], BeforeValidator(switched_on)]
Distinct = Annotated[list[Item], AfterValidator(_distinct)]


class Section(BaseModel):
    """A part of the config: immutable, and intolerant of unknown keys."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _suggest_key(cls, values: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in values if isinstance(values, Mapping) else ():
            if key not in known:
                close = difflib.get_close_matches(str(key).lower(), known, n=1)
                hint = f"did you mean {close[0]}?" if close else f"the keys here are {', '.join(known)}"
                raise PydanticCustomError("unknown_key", "unknown key; {hint}", {"key": key, "hint": hint})
        return values

    @classmethod
    def checked(cls, **values: Any) -> Self:
        """Validate a library call's arguments, raising a ValueError that names the bad one."""
        try:
            return cls(**values)
        except ValidationError as error:
            raise ValueError("; ".join(explain(error))) from None

    def plain(self) -> dict[str, Any]:
        """As JSON values, which Snakemake can compare between runs and a result file can record."""
        return self.model_dump(mode="json")


def explain(error: ValidationError) -> list[str]:
    """One line for each problem, beginning with its key."""
    lines = []
    for problem in error.errors():
        path = [*problem["loc"], *([problem["ctx"]["key"]] if problem["type"] == "unknown_key" else [])]
        key = "".join(
            f"[{part}]" if isinstance(part, int) else f".{part}" for part in path if part != "[key]"
        )
        message = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "string_pattern_mismatch":
            message = "a name is a letter followed by up to 47 letters, digits or underscores"
        if problem["type"] != "value_error" and not isinstance(problem["input"], Mapping | list):
            message += f" (got {problem['input']!r})"
        lines.append(f"{key.lstrip('.')}: {message}" if key else message)
    return lines
