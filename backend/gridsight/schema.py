"""How settings are declared, once, for validation and for the page's controls."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Self, Union

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Strict,
    Tag,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails

from gridsight.errors import InputError, quoted, unknown

LARGEST_NUMBER = 1e9


def _not_a_flag(value: object) -> object:
    if isinstance(value, bool | str):
        raise ValueError(f"should be a whole number, not {quoted(value)}")
    return value


Number = Annotated[float, Strict(), Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Chance = Annotated[float, Strict(), Field(ge=0, le=1)]
Whole = Annotated[int, BeforeValidator(_not_a_flag)]
Flag = Annotated[bool, Strict()]
Cell = tuple[Whole, Whole]


@dataclass(frozen=True)
class Shown:
    """Gives a setting a control on the page. `low` and `high` are a slider's range."""

    label: str
    help: str = ""
    low: float = 0
    high: float = 1
    log: bool = False
    folded: bool = False


class Settings(BaseModel):
    """A part of an experiment."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, serialize_by_alias=True)

    title: ClassVar[str] = ""

    @classmethod
    def parse(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise explain(error) from None

    @classmethod
    def names(cls) -> dict[str, str]:
        """Each key as it is written, and the attribute that holds it."""
        return {field.alias or name: name for name, field in cls.model_fields.items()}

    @classmethod
    def accept(cls, data: dict[str, Any]) -> dict[str, Any]:
        """The keys to go on with; refuses those that have no place here."""
        known = cls.names()
        for key in data:
            if key not in known:
                raise ValueError(unknown("key", key, known))
        return data

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        return cls.accept(data) if isinstance(data, dict) else data


@dataclass(frozen=True)
class Kinds:
    """The classes that a setting may be, told apart by one key. The first is the default."""

    key: str
    classes: tuple[type[Settings], ...]

    @property
    def by_name(self) -> dict[str, type[Settings]]:
        return {option.model_fields[self.key].default: option for option in self.classes}

    def complete(self, value: Any) -> Any:
        if isinstance(value, Settings):
            return value
        if isinstance(value, str):
            value = {self.key: value}
        if not isinstance(value, dict):
            raise ValueError(f"should be an object with the key {self.key!r}, not {quoted(value)}")
        known = self.by_name
        name = value.get(self.key, next(iter(known)))
        if not isinstance(name, str) or name not in known:
            raise InputError(unknown(self.key, name, known), self.key)
        return {**value, self.key: name}

    def tag(self, value: Any) -> str:
        return f"<{value[self.key] if isinstance(value, dict) else getattr(value, self.key)}>"


def one_of(classes: Iterable[type[Settings]], key: str = "kind") -> Any:
    """The type of a setting that has kinds."""
    kinds = Kinds(key, tuple(classes))
    tagged = tuple(Annotated[option, Tag(f"<{name}>")] for name, option in kinds.by_name.items())
    choice: Any = Annotated[Union[tagged], Discriminator(kinds.tag)] if len(tagged) > 1 else kinds.classes[0]  # noqa: UP007
    return Annotated[choice, BeforeValidator(kinds.complete), kinds]


def explain(error: ValidationError) -> InputError:
    """The first fault that pydantic found, in plain words."""
    fault = error.errors(include_url=False)[0]
    path = [str(part) for part in fault["loc"] if not str(part).startswith("<") or len(str(part)) == 1]
    cause = fault.get("ctx", {}).get("error")
    if isinstance(cause, InputError):
        return InputError(cause.reason, ".".join([*path, cause.path] if cause.path else path) or None)
    return InputError(str(cause) if cause else _reason(fault), ".".join(path) or None)


def _reason(fault: ErrorDetails) -> str:
    if fault["type"] == "missing":
        return "is missing"
    if fault["type"] in ("model_type", "dict_type"):
        return f"should be an object, not {quoted(fault['input'])}"
    message = fault["msg"].removeprefix("Input ").replace("valid ", "").replace(" after validation", "")
    return message if fault["type"] in ("too_long", "too_short") else f"{message}, not {quoted(fault['input'])}"
