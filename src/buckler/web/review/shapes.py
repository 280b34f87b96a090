"""A review as the API gives it. A score is a chance to win, plus half the chance of a draw."""

from pydantic import BaseModel, Field

from buckler.engine.review.moves import Cause


class ReviewTotals(BaseModel):
    """The changes by cause. Together they are `end` less `start`.

    Like every score and change in a review they are fractions of 1, so 0.545 is 54.5 points.
    """

    choices: float = Field(description="What the combatants' choices changed.")
    dice: float = Field(description="What the rolls changed, initiative among them.")
    game_master: float = Field(description="What edits and anything outside the rules changed.")


class ReviewedStep(BaseModel):
    """One choice, roll or edit. Only a choice has the fields from `who` on."""

    cause: Cause = Field(description="What kind of step it is.")
    change: float = Field(description="How far it moved the side's score.")
    score: float = Field(description="The side's score after it.")
    error: float = Field(description="How far off its score and its cost may be. 0 is exact.")
    round: int = Field(description="The round that it came in.")
    place: int = Field(description="The position in the log of the action that it is part of.")
    what: str = Field(description="Such as `attack`, `defense`, `step`, `initiative` or `edit`.")
    text: str = Field(description="What happened, in words.")
    who: str | None = Field(default=None, description="Who chose.")
    cost: float | None = Field(
        default=None, description="The chooser's score after the best option, less that after this."
    )
    taken: str | None = Field(default=None, description="The option that was taken, in words.")
    mistake: bool | None = Field(default=None, description="Whether the cost is past the error.")
    better: str | None = Field(default=None, description="For a mistake, the best option.")


class ReviewedCombatant(BaseModel):
    """One combatant's part in the fight."""

    name: str = Field(description="The last name that it had.")
    side: str = Field(description="The last side that it was on.")
    attacks: int = Field(description="How many attacks and maneuvers it made, one for each target.")
    hits: int = Field(description="How many of those hit.")
    dealt: dict[str, int] = Field(description="By the game's names for what can be lost.")
    took: dict[str, int] = Field(description="Likewise, what attacks cost it.")
    broke: list[tuple[str, str]] = Field(description="Each item that it broke, after its bearer.")
    put_out: list[str] = Field(description="Those whom it put out of the fight.")
    luck: float = Field(description="What its rolls, and attacks on it, did to its team's score.")
    best: int | None = Field(description="The index in `steps` of its best choice.")
    costliest: int | None = Field(description="That of its costliest, if any cost anything.")


class FightReview(BaseModel):
    """A fight as it stands after any undoing, for the team of one side."""

    side: str = Field(description="Whose scores these are.")
    exact: bool = Field(description="Whether all of the fight was solved.")
    error: float = Field(description="The largest error of any step.")
    start: float = Field(description="The score just before initiative.")
    end: float = Field(description="The score now.")
    totals: ReviewTotals = Field(description="The changes, added up by their cause.")
    steps: list[ReviewedStep] = Field(description="In the order that they came.")
    turning_points: list[int] = Field(
        description="The indexes of the three largest changes. Where the score hardly moved, "
        "those of the rolls that put somebody out."
    )
    combatants: list[ReviewedCombatant] = Field(description="Everyone who was ever in the fight.")
    assumes: str = Field(description="How each side is taken to play on, in a sentence.")
