"""The shapes of the answers to questions, for the OpenAPI schema and the manual.

The engines' results write their own JSON, which the commands print too. These models only describe
it, and tests/web/api/test_schema.py holds real answers to them.
"""

from typing import Any

from pydantic import BaseModel, Field


def shaped(reply: Any) -> dict[str, Any]:
    """The arguments for a route whose plain data has this shape."""
    return {"response_model": None, "responses": {200: {"model": reply}}}


def _key(meaning: str) -> Any:
    return Field(description=meaning)


def _sometimes(meaning: str) -> Any:
    return Field(default=None, description=meaning)


class Shape(BaseModel, extra="forbid"):
    pass


# One attack


class DefenseOdds(BaseModel, extra="allow"):
    """One defense against an attack. Its game adds its rating and its average costs: `dc`,
    `wounds`, `stamina` and `integrity` in the 24-System, and `pool`, `damage_taken` and
    `damage_dealt` in Echelon.
    """

    defense: str = _key("The defense, as an action names it.")
    hit: str = _key("The chance to be hit, as an exact fraction such as `11/20`.")
    out: str = _key("The chance that this attack puts the defender out, as a fraction.")
    spread: dict[str, str] = _key("The chance of each kind of result, as a fraction.")
    why: str = _key("How the rating adds up, in words.")


class IllegalDefense(Shape):
    """A defense that can't be used against this attack."""

    defense: str = _key("The defense.")
    reason: str = _key("Why it can't be used.")


class AttackOdds(Shape):
    """The odds of one attack, against each defense."""

    attacker: str = _key("Who attacks.")
    defender: str = _key("Who is attacked.")
    weapon: str = _key("The weapon that is used.")
    attack: str = _key("The attack's dice and orders, in words.")
    states: dict[str, str] = _key("How each of the two stands, in words.")
    options: list[DefenseOdds] = _key("The legal defenses, in the game's order.")
    unavailable: list[IllegalDefense] = _key("The other defenses.")
    greedy: str = _key("The defense that costs least in this attack alone.")


class ManeuverOdds(BaseModel, extra="allow"):
    """The odds of a maneuver. A shove also has `prone`, the chance of knocking its target down."""

    actor: str = _key("Who makes it.")
    target: str = _key("Whom it is made on.")
    maneuver: str = _key("Its name.")
    roll: str = _key("The skill and the dice that it rolls.")
    dc: int = _key("The total that the roll must reach.")
    success: str = _key("The chance that it succeeds, as an exact fraction.")
    why: str = _key("How the DC adds up, in words.")


# Whole fights


class SidePlay(Shape):
    """How one side is taken to play."""

    attack: str = _key("How it attacks, in words.")
    defense: str = _key("How it defends, in words.")
    attacks_best: bool = _key("Whether any of it chooses its attacks to win.")
    habit_kept: bool = _key("Whether a plain habit is played, since a study did no better.")


class _Verdict(Shape):
    play: dict[str, SidePlay] = _key("How each side is taken to play.")
    assumes: str = _key("The same, in a sentence.")


class AdvisedOption(BaseModel, extra="allow"):
    """One way to make a choice. An attack also has its game's orders, such as `style`."""

    score: float = _key("The chooser's score after it, from 0 to 1.")
    best: bool = _key("True for the one option that best play takes.")
    defense: str | None = _sometimes("The defense, if the choice is the defender's.")
    target: str | None = _sometimes("Whom to attack, if the choice is the attacker's.")
    weapon: str | None = _sometimes("The weapon to attack with.")
    push: bool | None = _sometimes("After a failed step: whether to push through.")
    step: str | None = _sometimes("Among `steps`: the place to step to, or null to stay.")
    action: dict[str, Any] | None = _sometimes(
        "From the table only: the action that takes this option, ready to post."
    )


class Advice(_Verdict):
    """The chooser's score after each way to make one choice."""

    attacker: str = _key("Who attacks.")
    defender: str | None = _key("Who defends, or null if the choice is the attacker's.")
    side: str = _key("The chooser's side, whose scores these are.")
    exact: bool = _key("Whether the fight was solved.")
    error: float = _key("How far off a score may be. It is 0 if they are exact.")
    options: list[AdvisedOption] = _key("Every option. An attacker's are those if it stays.")
    steps: list[AdvisedOption] | None = _sometimes(
        "Where the attacker may step first: staying, and each step. One of these is `best` too."
    )
    action: dict[str, Any] | None = _sometimes(
        "From the table only: the action that is best to take now, ready to post."
    )
    best: str | None = _sometimes("From the table, for a defender: the best defense.")
    greedy: str | None = _sometimes("From the table, for a defender: greedy's defense.")
    values: dict[str, float] | None = _sometimes(
        "From the table, for a defender: the score after each defense."
    )
    rounds: None = _sometimes("From the table, for a defender: always null.")


class LastingAdvice(Shape):
    """The defense that lasts longest against one attack."""

    attacker: str = _key("Who attacks.")
    rounds: int = _key("The rounds that were looked at, which are fewer if time ran out.")
    best: str = _key("The defense that lasts longest.")
    greedy: str = _key("The defense that costs least in this attack alone.")
    values: dict[str, float] = _key("The chance to last those rounds, after each defense.")
    defender: str | None = _sometimes("From `advice` only: who defends.")
    action: dict[str, Any] | None = _sometimes(
        "From `advice` only: the action that takes the `best` defense, ready to post."
    )


class Stand(Shape):
    """One defender's exact chance to last against all of its enemies."""

    defender: str = _key("Who holds out.")
    rounds: int = _key("For how many rounds.")
    tactic: str = _key("How it defends.")
    survive: float = _key("The chance that it is still in the fight at the end.")
    by_round: list[float] = _key("That chance after each round.")
    play: dict[str, dict[str, float]] = _key("Against each attacker, the share of each defense.")
    first_attack: LastingAdvice | None = _sometimes("Under `best`: its first choice.")
    tactics: dict[str, float] | None = _sometimes(
        "Under `best`: the chance to last by greedy, and by using each defense whenever it can."
    )


class Solution(_Verdict):
    """A fight between two teams, worked out exactly."""

    score: dict[str, float] = _key("Each side's chance to win, plus half the chance of a draw.")
    win: dict[str, float] = _key("Each side's chance to win.")
    loss: dict[str, float] = _key("Each side's chance to lose.")
    draw: float = _key("The chance of a draw.")
    endless: float = _key("The part of `draw` in which the fight never ends.")
    rounds: float | None = _key("The average length of the fights that end, if any do.")
    defense: str = _key("How both sides defend: `best` or `tactics`.")
    states: int = _key("How many positions were solved.")
    turn_orders: int = _key("How many turn orders were averaged.")
    standoff: str | None = _key("Why the fight may never end, if nobody will close in.")


class Rate(Shape):
    """A share of the simulated fights, with its 95% interval: Wilson's, widened for learning."""

    rate: float = _key("The share.")
    low: float = _key("The interval's lower end.")
    high: float = _key("The interval's upper end.")


class Toll(Shape):
    """The number of fights in which at least one of a side came to harm."""

    down: int = _key("Those in which one ended out.")
    dead: int = _key("Those in which one ended dead.")
    maimed: int = _key("Those in which one lost a limb.")
    fled: int = _key("Those in which one fled.")


class CombatantAverages(Shape):
    """What happens to one combatant in an average fight."""

    name: str = _key("Its name.")
    side: str = _key("Its side.")
    out: float = _key("The share of fights that it ends out.")
    fled: float = _key("The share of fights in which it flees.")
    losses: dict[str, float] = _key("What it loses, less what it recovers.")
    broken: dict[str, float] = _key("The share of fights in which each of its items breaks.")
    defenses: dict[str, float] = _key("How many times it uses each defense.")


class Replay(Shape):
    """One of the simulated fights."""

    seed: int = _key("Give this to `buckler fight --seed`, and it tells that fight.")
    winner: str | None = _key("The side that won, if one did.")
    rounds: int = _key("How long it took.")


class Simulation(_Verdict):
    """A fight that was played many times."""

    seed: int = _key("The seed, which gives the same result again.")
    fights: int = _key("How many fights were played.")
    wins: dict[str, int] = _key("How many each side won. Allies share their wins.")
    draws: int = _key("How many left nobody.")
    unfinished: int = _key("How many were stopped at `max_rounds`.")
    standoff: str | None = _key("Why fights were unfinished, if nobody would close in.")
    rates: dict[str, Rate] = _key("Each side's share of wins.")
    toll: dict[str, Toll] = _key("What the fights cost each side.")
    exact_play: bool = _key("False if best play was estimated.")
    learning_error: float = _key("Half the 95% interval that learning adds, at even odds.")
    lengths: dict[str, int] = _key("How many fights took each number of rounds.")
    mean_rounds: float = _key("The average number of rounds.")
    rounds_margin: float = _key("Half the 95% interval of that average.")
    combatants: list[CombatantAverages] = _key("What happens to each combatant.")
    typical: Replay = _key("A fight with the commonest ending, at that ending's median length.")
    upset: Replay | None = _key("The same for the rarest winner, if there were several.")


# Preparing a fight


class Estimate(Shape):
    """A figure, and how far to trust it."""

    value: float = _key("The figure.")
    error: float | None = _key("Half its 95% interval: 0 if it is exact, and null for a guess.")


class Difficulty(Shape):
    """How hard a fight is, in a word."""

    word: str = _key("It is easy, costly, hard or desperate.")
    meaning: str = _key("What that word stands for.")


class Prospect(Shape):
    """How a fight goes for one side, against foes who play in one way."""

    win: Estimate = _key("The chance that the side wins.")
    down: Estimate = _key("The chance that at least one of it ends out.")
    dead: Estimate | None = _key("The chance that one dies, in a game that has death.")
    maimed: Estimate | None = _key("The chance that one is maimed, in a game that has that.")
    fled: Estimate | None = _key("The chance that one flees, if any has morale.")
    at_risk: dict[str, Estimate] = _key("Each member's chance to fall, the likeliest first.")
    rounds: Estimate = _key("The average number of rounds.")
    usual_rounds: list[int] = _key("Eight fights in ten end between these two rounds.")
    attacks: float = _key("The average number of attacks.")
    difficulty: Difficulty | None = _key("It is null while the figures are too rough to tell.")
    rough: bool = _key("Whether these are only first figures.")
    basis: str = _key("Where the figures come from, in words.")
    assumes: str = _key("How each side is taken to play, in a sentence.")


class Forecast(Shape):
    """How a fight is likely to go for one side."""

    side: str = _key("That side.")
    habit: Prospect = _key("Against foes who attack by habit.")
    best: Prospect | None = _key("Against foes who play to win.")


class FitRow(BaseModel, extra="allow"):
    """One value that was considered. The value is under the key that the fit's `path` names."""

    chance: float | None = _key("The chance with that value, or null if it was skipped.")
    error: float | None = _key("Half the 95% interval of that chance.")
    exact: bool | None = _key("Whether that fight was solved.")


class Fit(_Verdict):
    """The value that brings a side nearest to a chance."""

    value: Any = _key("That value.")
    path: str = _key("What was varied.")
    side: str = _key("Whose chance it is.")
    measure: str = _key("Which chance it is: `win` or `down`.")
    target: float = _key("The chance that was wanted.")
    chance: float = _key("The chance that the value gives.")
    error: float = _key("Half the 95% interval of that chance.")
    exact: bool = _key("Whether that fight was solved.")
    near: bool = _key("Whether the chance is within 10 points of the target.")
    verdict: str = _key("The result, in a sentence.")
    rows: list[FitRow] = _key("Every value, in order.")
    action: dict[str, Any] | None = _sometimes(
        "From the table only: the action that applies the value, ready to post."
    )
