"""The house rules that every game has, and how a game declares its own."""

from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from buckler import limits
from buckler.core.fields import Keyword, Model, between

Source = Literal["text", "author", "ruling"]
SOURCES: dict[Source, str] = {"text": "the text", "author": "the author", "ruling": "our ruling"}
Initiative = Annotated[Literal["rolled", "listed", "each_round"], Keyword]


def house_rule(default: object, rule: str, source: Source, meaning: str) -> Any:
    """A field of `HouseRules`, with its rule's number and who decided its default.

    The `source` is `"text"` for the game's text, `"author"` for what its author says elsewhere,
    or `"ruling"` for your own decision.
    """
    return Field(default, description=meaning, json_schema_extra={"rule": rule, "source": source})


class RuleInForce(NamedTuple):
    name: str
    value: Any
    default: Any
    rule: str
    source: Source
    meaning: str


class HouseRules(Model):
    """The numbers and choices in a game's rules that a file may change.

    Declare each with `house_rule`.
    """

    initiative: Initiative = house_rule(
        "rolled",
        "F1",
        "ruling",
        "Turn order: 2d12 + initiative, once a fight or each round; or the file's order.",
    )
    max_rounds: Annotated[int, between(1, limits.ROUNDS)] = house_rule(
        100, "F5", "ruling", "An unattended fight stops, unfinished, after this many rounds."
    )

    def in_force(self) -> list[RuleInForce]:
        values, defaults = self.model_dump(mode="json"), type(self)().model_dump(mode="json")
        listing = []
        for rule, field in type(self).model_fields.items():
            origin: Any = field.json_schema_extra or {"rule": "", "source": "ruling"}
            listing.append(
                RuleInForce(
                    rule, values[rule], defaults[rule], meaning=field.description or "", **origin
                )
            )
        return listing
