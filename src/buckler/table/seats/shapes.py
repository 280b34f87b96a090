"""The shapes in which a seat is told of the fight, and of the decision that is its own."""

from typing import Literal

from pydantic import BaseModel, Field

from buckler.table.players import public


class Dice(BaseModel):
    """One roll that a player may make with real dice."""

    label: str = Field(description="What the roll is called.")
    dice: tuple[int, ...] = Field(description="The number of faces on each die, the largest first.")


class Chances(BaseModel):
    """The odds of an attack against one defense."""

    hit: float = Field(description="The chance of a hit.")
    out: float = Field(description="The chance that the defender is put out.")
    costs: dict[str, float] = Field(description="The average of each kind of loss.")
    greedy: bool = Field(
        description="Whether this is the defense that costs least in this attack alone."
    )


class Answer(BaseModel):
    """One way to answer a seat's question."""

    answer: str = Field(
        description="What to send: as the `defense` of `defend`, or as the `answer` of `choose`."
    )
    rating: str = Field(
        default="",
        description="A defense's DC or pool. Without advice it leaves out the attacker's numbers.",
    )
    why: str = Field(default="", description="How that rating adds up, and what the answer does.")
    costs: list[str] = Field(default=[], description="What it costs, in words.")
    rolls: list[Dice] = Field(default=[], description="What the defender rolls for this defense.")
    odds: Chances | None = Field(
        default=None, description="Its odds, if the seat is allowed advice."
    )


class Barred(BaseModel):
    """A defense that the seat can't use against this attack."""

    defense: str = Field(description="The defense.")
    reason: str = Field(description="Why it can't be used.")


class Maneuver(BaseModel):
    """A maneuver that a seat may make, by giving its name as the order `maneuver`."""

    name: str = Field(description="Its name.")
    does: str = Field(description="What it does, in words.")
    unused: list[str] = Field(description="The orders that it doesn't take.")
    target: str | None = Field(default=None, description="Its target, where only one is possible.")


class Step(BaseModel):
    """A step that a seat may take."""

    to: str = Field(description="A neighboring place.")
    guards: list[str] = Field(description="Those in view who contest the step, the chief first.")
    rolls: list[Dice] = Field(description="What the mover rolls against them.")
    rating: str = Field(default="", description="What the roll must reach, if odds are on.")
    success: float | None = Field(default=None, description="Its chance, if odds are on.")


class Decision(BaseModel):
    """A move that is the seat's to make now."""

    do: Literal["defend", "declare", "roll", "choose", "next"] = Field(
        description="The action to send."
    )
    who: str = Field(description="Which of its combatants makes it.")
    prompt: str = Field(description="The question, in words.")
    number: int = Field(default=0, description="It is the same for as long as the question is.")
    answers: list[Answer] = Field(
        default=[], description="For `defend` and `choose`: the answers to pick from."
    )
    unavailable: list[Barred] = Field(
        default=[], description="For `defend`: the defenses that can't be used."
    )
    rolls: list[Dice] = Field(
        default=[],
        description="For `roll`: the rolls to make. Send their `faces`, or let the table roll.",
    )
    attacks_left: int = Field(
        default=0, description="For `declare`: how many attacks are left in this turn."
    )
    targets: list[str] = Field(
        default=[],
        description="For `declare`: those whom it may name as the `defender`, the foes first.",
    )
    target: str | None = Field(default=None, description="The first of those that is a foe.")
    orders: dict[str, list[str]] = Field(
        default={},
        description="The values that it may give each order. The usual one is first, and may be "
        "blank.",
    )
    titles: dict[str, str] = Field(default={}, description="What those orders are called.")
    maneuvers: list[Maneuver] = Field(
        default=[], description="The maneuvers that it may make in place of an attack."
    )
    out_of_reach: dict[str, str] = Field(
        default={}, description="Each target that it can't reach, with the reason."
    )
    steps: list[Step] = Field(
        default=[], description="The steps that it may take, with the action `step`."
    )
    no_step: str = Field(default="", description="Why it can't step, in a fight with places.")
    advised: bool = Field(default=False, description="Whether there is advice on these answers.")
    flight: bool = Field(default=False, description="Whether its morale breaks, so it may `flee`.")
    usual: str = Field(default="", description="The attack that it makes without orders, in words.")


class SeatView(public.View):
    """A fight, with only what one seat may know."""

    revision: int = Field(
        default=0,
        description="The seat's own revision, which no secret change raises. Send it with the "
        "next action.",
    )
    who: list[str] = Field(description="Its combatants.")
    advice: bool = Field(description="Whether it is allowed odds and advice.")
    choice: Decision | None = Field(
        default=None, description="The move that is this seat's to make now, if there is one."
    )
    waiting: str | None = Field(
        default=None, description="What its own attack or defense is waiting for, in words."
    )
