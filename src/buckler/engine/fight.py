"""A whole fight played by tactics with seeded dice, told blow by blow."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from buckler import limits
from buckler.core import initiative, machine
from buckler.core.encounter import Encounter
from buckler.core.exchange import Exchange
from buckler.core.fight_rules import INITIATIVE, turn_order
from buckler.core.words import counted, listed
from buckler.engine import assumptions, phrases
from buckler.engine.collector import collector_paused
from buckler.engine.policies import footwork, habits
from buckler.engine.rng import Rng, settle_seed
from buckler.errors import TooLarge

if TYPE_CHECKING:
    from buckler.engine.best import BestPlay

Progress = Callable[[int, int | None], None]


class Initiative(NamedTuple):
    name: str
    faces: tuple[int, ...]
    total: int

    def __str__(self) -> str:
        return f"{self.name} {self.total} [{' '.join(map(str, self.faces)) or 'set'}]"


@dataclass(frozen=True)
class Fight:
    """One fight as it was played."""

    seed: int
    """The seed, which plays the same fight again."""
    order: tuple[str, ...]
    """Everybody's names, in turn order."""
    initiative: tuple[Initiative, ...]
    """In turn order. Empty when the order is the file's."""
    rounds: int
    """The number of its last round."""
    deeds: tuple[tuple[machine.Deed, ...], ...]
    """The attacks, steps and flights of each round, from the one that the encounter was in."""
    winner: str | None
    """The side that won, if one did."""
    finished: bool
    """False if it was stopped at `max_rounds`."""
    end: Encounter
    """The encounter as the fight left it."""
    rerolls: Mapping[int, tuple[Initiative, ...]]
    """Under `initiative: each_round`, each later round's rolls by its number."""
    play: assumptions.Play
    """How each side attacked and defended."""
    start: Encounter
    """The encounter as the fight began."""
    answers: tuple[machine.Answer, ...]
    """Every answer that the turn machine was given, in order, from `start` on."""

    @property
    def exchanges(self) -> tuple[tuple[Exchange, ...], ...]:
        """The attacks of each round."""
        return tuple(tuple(d for d in deeds if isinstance(d, Exchange)) for deeds in self.deeds)

    @property
    def standoff(self) -> str | None:
        """Why it is unfinished, if nobody came to blows in its last round for want of closing."""
        stood_off = not self.finished and self.end.places and not self.exchanges[-1]
        return footwork.standoff(self.end) if stood_off else None

    def verdict(self) -> str:
        length = counted(self.rounds, "round")
        if not self.finished:
            return f"Unfinished after {length}. {self.standoff or ''}".strip()
        if self.winner is None:
            return f"A draw after {length}: nobody is left."
        return f"Winner: {listed(self.end.winners)}, after {length}."

    def log(self, brief: bool = False) -> list[str]:
        """The story, a line at a time. Indentation marks what belongs to what.

        A `brief` one has a single line for each attack, step and flight.
        """
        lines = [f"Turn order: {', '.join(map(str, self.initiative or self.order))}"]
        for number, deeds in enumerate(self.deeds, self.rounds - len(self.deeds) + 1):
            lines.append(f"Round {number}")
            if number in self.rerolls:
                lines.append(f"  Turn order: {', '.join(map(str, self.rerolls[number]))}")
            for deed in deeds:
                lines.append(f"  {phrases.brief(deed) if brief else deed.headline()}")
                lines += [] if brief else [f"    {detail}" for detail in deed.details()]
            if not deeds:
                lines.append("  Nobody attacks.")
        lines.append(self.verdict())
        return lines + [f"  {who.name}: {who.describe()}" for who in self.end.combatants]

    def as_json(self, brief: bool = False) -> dict[str, Any]:
        return {
            "winner": self.winner,
            "winners": list(self.end.winners),
            "standoff": self.standoff,
            "rounds": self.rounds,
            "finished": self.finished,
            "seed": self.seed,
            "log": self.log(brief),
            **assumptions.as_json(self.play),
        }


def fight(
    encounter: Encounter, seed: int | None = None, *, studying: Progress | None = None
) -> Fight:
    """Play the encounter to its end by tactics. The same seed gives the same fight."""
    with collector_paused():
        return play_out(encounter, settle_seed(seed), _best_play(encounter, studying))


def play_out(encounter: Encounter, seed: int, best: "BestPlay | None") -> Fight:
    rng, position = Rng(seed), encounter.unattended()
    rolls: dict[int, tuple[Initiative, ...]] = {}
    rounds: list[list[machine.Deed]] = [[]] if position.round else []
    attacks, answers = 0, []
    while not isinstance(asked := machine.decision(position), machine.Over):
        if isinstance(asked, machine.RollInitiative):
            rolled = _initiative(position, asked.who, rng)
            answer: machine.Answer = machine.Start({n: roll.total for n, roll in rolled.items()})
            ranked = turn_order([roll.total for roll in rolled.values()])
            rolls[position.round + 1] = tuple(rolled[asked.who[place]] for place in ranked)
        elif best:
            chosen = best.answer(position, asked)
            answer = best.habit(position, asked, rng) if chosen is None else chosen
        else:
            answer = habits.answer(position, asked, rng)
        answers.append(answer)
        position, events = machine.apply(position, answer)
        for event in events:
            if isinstance(event, machine.RoundBegan):
                rounds.append([])
            elif isinstance(event, machine.Deed):
                rounds[-1].append(event)
                attacks += isinstance(event, Exchange)
        if attacks > limits.FIGHT_ATTACKS:
            raise TooLarge(
                f"This fight passes the limit of {limits.FIGHT_ATTACKS:,} attacks to tell. "
                "Lower max_rounds, or use `buckler simulate`."
            )
    opening, taking_part = rolls.pop(1, ()), encounter.taking_part()
    present = (encounter.combatants[n] for n in encounter.order or taking_part if n in taking_part)
    return Fight(
        seed,
        tuple(roll.name for roll in opening) or tuple(who.name for who in present),
        opening,
        position.round,
        tuple(map(tuple, rounds)),
        asked.winner,
        asked.finished,
        replace(encounter, combatants=position.combatants),
        rolls,
        best.play if best else assumptions.play_of(encounter),
        encounter.unattended(),
        tuple(answers),
    )


def _best_play(encounter: Encounter, studying: Progress | None) -> "BestPlay | None":
    if not encounter.anyone_plays_best:
        return None
    from buckler.engine.best import BestPlay, for_one_fight  # habits alone need no NumPy

    return BestPlay(encounter, way=for_one_fight(encounter.present(), studying))


def _initiative(position: Encounter, rollers: tuple[int, ...], rng: Rng) -> dict[int, Initiative]:
    faces = {who: rng.roll(INITIATIVE) for who in rollers}
    totals = initiative.totals(position, {who: INITIATIVE.read(faces[who]) for who in rollers})
    found, made_of = {}, initiative.sources(position, not position.round)
    for who, total in totals.items():
        roller = made_of[who].roller
        shown = () if roller is None else faces[roller][0]
        found[who] = Initiative(position.combatants[who].name, shown, total)
    return found
