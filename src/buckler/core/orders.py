"""The orders that every game has."""

from typing import ClassVar

from pydantic import Field

from buckler.core.fields import Model, Name, Switch


class Orders(Model):
    """What a person says about one attack, over the attacker's tactics.

    Each field of a subclass becomes a flag of `odds`, `advise` and `sweep`, a box at the table
    and a field of the HTTP API.
    """

    for_steps: ClassVar[tuple[str, ...]] = ()
    """Those that bear on the roll for a contested step. A step takes no others."""

    weapon: Name | None = Field(default=None, description="The weapon to attack with.")


class SurpriseOrders(Orders):
    """F4: orders in a game where a defender can be caught out."""

    unaware: Switch | None = Field(
        default=None, description="Whether the defender is caught unaware by this one attack."
    )
