"""What a person can say about one attack or step in the 24-System."""

from typing import Annotated

from pydantic import Field

from buckler.core.fields import Count, Keyword
from buckler.core.orders import SurpriseOrders
from buckler.games.twentyfour.sheet import Called, Concealment, Cover, ManeuverName, Style


class TwentyFourOrders(SurpriseOrders):
    for_steps = ("leverage", "pressure")

    style: Annotated[Style, Keyword] | None = Field(
        default=None, description="How the attack is made."
    )
    called: Called | None = Field(default=None, description="The part of the body to aim at.")
    maneuver: Annotated[ManeuverName, Keyword] | None = Field(
        default=None, description="A maneuver to make in place of the attack."
    )
    leverage: Count = Field(
        default=0, description="An edge that the game master gives the attacker, which adds a die."
    )
    pressure: Count = Field(
        default=0,
        description="A difficulty that the game master gives the attacker, which raises the DC.",
    )
    cover: Annotated[Cover, Keyword] | None = Field(
        default=None, description="The defender's cover against this one attack."
    )
    concealment: Annotated[Concealment, Keyword] | None = Field(
        default=None, description="The defender's concealment against this one attack."
    )
