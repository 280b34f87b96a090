"""F11: weapons that strike several, or that have only so many uses."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field, PlainValidator

from buckler import limits
from buckler.core.fields import Count, Model, Name, as_whole, between, keyed, name, whole
from buckler.core.sheet import SheetState
from buckler.core.words import counted, keyword, quote
from buckler.errors import BadInput, under

ALL = "all"
Left = tuple[int, ...]
"""The uses that are left of each weapon that has them. It is a part of a game's state."""


def _targets(value: object) -> int | str:
    if isinstance(value, str) and as_whole(value) is None:
        if keyword(value) != ALL:
            raise BadInput(f"Expected a number of targets or 'all', not {quote(value)}.")
        return ALL
    return whole(value, 1, limits.COMBATANTS)


Targets = Annotated[
    int | str,
    PlainValidator(
        _targets,
        json_schema_input_type=Annotated[int, between(1, limits.COMBATANTS)] | Literal["all"],
    ),
]
"""The type of a field that takes a number of targets, or `all`."""


def most_targets(targets: int | str) -> int:
    """A `targets` field as a number, for `Attack.targets`."""
    return targets if isinstance(targets, int) else limits.COMBATANTS


class BaseWeapon(Model):
    """What the weapons of every game have."""

    name: Name = Field(description="The weapon's name.")
    targets: Targets = Field(
        default=1, description="How many enemies at one place an attack with it strikes (F11)."
    )
    uses: Annotated[int, between(1)] | None = Field(
        default=None,
        description="How many attacks it can make between rests (F11). By default there is no "
        "limit.",
    )

    @property
    def defends(self) -> bool:
        """Whether it can be used in defense."""
        return self.uses is None and self.targets == 1

    def limits_in_words(self) -> list[str]:
        several = "all at one place" if self.targets == ALL else f"up to {self.targets} targets"
        return [several] * (self.targets != 1) + ([counted(self.uses, "use")] if self.uses else [])


def _by_weapon(value: object) -> dict[str, object]:
    if not isinstance(value, Mapping):
        raise BadInput(f"Expected a mapping such as {{pistol: 0}}, not {quote(value)}.")
    return keyed(value, tuple(map(name, value)), "weapon")


class ArmedState(SheetState):
    """The `state` of a sheet whose weapons may have uses."""

    uses: Annotated[dict[str, Count], BeforeValidator(_by_weapon)] = Field(
        default_factory=dict,
        description="The uses that are left of each weapon that has them. By default they are "
        "full.",
    )


class Uses(NamedTuple):
    """Which of a sheet's weapons have uses, and how many when they are full."""

    names: tuple[str, ...]
    """The weapons that have uses."""
    full: Left
    """How many each has when it is full. Keep a tuple like this in the state, for what is left."""

    @classmethod
    def of(cls, weapons: Iterable[BaseWeapon]) -> "Uses":
        limited = {weapon.name: weapon.uses for weapon in weapons if weapon.uses}
        return cls(tuple(limited), tuple(limited.values()))

    def read(self, given: ArmedState) -> Left:
        """What is left, from a sheet's `state`."""
        with under("uses"):
            left = keyed(given.uses, self.names, "weapon with uses")
            for weapon, full in zip(self.names, self.full, strict=True):
                if left.get(weapon, 0) > full:
                    raise BadInput(f"{left[weapon]} is more than its full {full}.", weapon)
        return tuple(map(left.get, self.names, self.full))

    def counts(self, left: Left) -> dict[str, tuple[int, int]]:
        """What `Fighter.uses_left` gives."""
        return dict(zip(self.names, zip(left, self.full, strict=True), strict=True))

    def write(self, left: Left) -> dict[str, int]:
        """What is left, as the `uses` of a sheet's `state`."""
        return {weapon: now for weapon, (now, full) in self.counts(left).items() if now < full}

    def describe(self, left: Left) -> list[str]:
        counts = self.counts(left).items()
        return [f"{weapon} uses left {now} of {full}" for weapon, (now, full) in counts]

    def used_up(self, left: Left) -> frozenset[str]:
        """The weapons that have no use left."""
        return frozenset(weapon for weapon, now in zip(self.names, left, strict=True) if not now)

    def spend(self, left: Left, used: str) -> Left:
        """What is left after an attack with the weapon `used`."""
        return tuple(now - (weapon == used) for weapon, now in zip(self.names, left, strict=True))
