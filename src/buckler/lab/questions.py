"""The four questions that a sweep can ask of each cell, and how to read their answers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, Self

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.core.exchange import face_off, in_the_open
from buckler.core.fields import joined, keyed, split, whole
from buckler.core.tactics import BEST, GREEDY, kind_of
from buckler.core.words import choose, counted, keyword, plain
from buckler.engine.estimates.policy import Policy
from buckler.engine.exact.odds import odds
from buckler.engine.exact.solve import solve
from buckler.engine.exact.stand import Stand, stand
from buckler.engine.rng import settle_seed
from buckler.engine.simulation.simulate import TOLL_DOUBT, TOLLS, Rate, simulate
from buckler.errors import BadInput
from buckler.lab.figures import EXACT, lasting

Row = dict[str, Any]


class Reading(NamedTuple):
    """One number in an answer."""

    measure: str
    of: str
    """The defense, side or tactic that it belongs to, if any."""
    value: float
    chance: bool = True
    interval: tuple[float, float] | None = None


class SweepQuestion(ABC):
    options: ClassVar[tuple[str, ...]]
    series: ClassVar[str]
    """What a reading is `of`."""
    key: ClassVar[str] = ""
    """What the names of several series leave unsaid."""

    @abstractmethod
    def check(self, encounter: Encounter) -> None:
        """Raise what `ask` would for bad input, without the work."""

    @abstractmethod
    def ask(self, encounter: Encounter) -> Row:
        """What the command of the same name prints as JSON."""

    @abstractmethod
    def readings(self, row: Row) -> Iterator[Reading]:
        """The first is the one that matters most."""

    @abstractmethod
    def title(self) -> str: ...

    @abstractmethod
    def measures(self, encounter: Encounter) -> Iterable[str]: ...

    def series_in(self, encounter: Encounter) -> Iterable[str]:
        """All that a reading could be `of`."""
        return encounter.scored_sides

    def label(self, measure: str) -> str:
        """A measure, for the axis of a chart."""
        return _LABELS.get(measure, f"expected {plain(measure)}")

    def basis(self, rows: list[Row]) -> str:
        return EXACT

    def named(self, encounter: Encounter) -> Self:
        """The question with its combatants as this cell calls them."""
        return self


_LABELS = {
    "hit": "chance to be hit",
    "out": "chance to be put out",
    "dc": "DC",
    "success": "chance of success",
    "survive": "chance to last",
    "score": "score (wins plus half of draws)",
    "win": "chance to win",
    "down": "chance that one of the side goes down",
    "dead": "chance that one of the side dies",
    "maimed": "chance that one of the side is maimed",
    "fled": "chance that one of the side flees",
    "draw": "chance of a draw",
    "unfinished": "share of fights unfinished",
    "rounds": "mean rounds",
}


def _in_cell(encounter: Encounter, name: str) -> str:
    """As a count is varied, `Wolf` becomes `Wolf 1` and back."""
    known = {keyword(who.name): who.name for who in encounter.combatants}
    wanted = keyword(name)
    spellings = (wanted, f"{wanted}_1", wanted.removesuffix("_1"))
    return next((known[spelling] for spelling in spellings if spelling in known), name)


@dataclass(frozen=True)
class AskOdds(SweepQuestion):
    attacker: str
    defender: str
    orders: Mapping[str, object]
    series = "defense"

    def named(self, encounter: Encounter) -> Self:
        attacker, defender = (_in_cell(encounter, name) for name in (self.attacker, self.defender))
        return replace(self, attacker=attacker, defender=defender)

    def check(self, encounter: Encounter) -> None:
        face_off(encounter, self.attacker, self.defender, self.orders)

    def ask(self, encounter: Encounter) -> Row:
        return odds(encounter, self.attacker, self.defender, **self.orders).as_json()

    def readings(self, row: Row) -> Iterator[Reading]:
        if "maneuver" in row:
            # Its chances come from `success` on, and its DC just before.
            keys = list(row)
            first = keys.index("success")
            for key in keys[first : keys.index("why")]:
                yield Reading(key, "", float(Fraction(row[key])))
            yield Reading(keys[first - 1], "", row[keys[first - 1]], chance=False)
        for option in row.get("options", ()):
            # In an option, the costs follow `out`. The rating, which may be a pool, comes first.
            keys = [key for key in option if key not in ("defense", "spread", "why")]
            for key in keys[1:] + keys[:1] * isinstance(option[keys[0]], int):
                number = float(Fraction(option[key]))
                yield Reading(key, option["defense"], number, chance=key in ("hit", "out"))

    def measures(self, encounter: Encounter) -> Iterable[str]:
        return dict.fromkeys(r.measure for r in self.readings(self.named(encounter).ask(encounter)))

    def series_in(self, encounter: Encounter) -> Iterable[str]:
        return encounter[self.defender].fighter.defense_names

    def label(self, measure: str) -> str:
        if self.orders.get("maneuver") and measure not in _LABELS:
            return f"chance to leave {self.defender} {plain(measure)}"
        return super().label(measure)

    def title(self) -> str:
        if maneuver := self.orders.get("maneuver"):
            return f"{self.attacker} against {self.defender}: {plain(str(maneuver))}"
        return f"{self.attacker} attacks {self.defender}"


@dataclass(frozen=True)
class AskStand(SweepQuestion):
    defender: str
    rounds: int = 5
    tactic: str = BEST
    options = ("rounds", "tactic")
    series = "tactic"
    key = (
        "The tactic `longest` picks each defense so as to last longest. Under a defense's name, "
        "that one is used whenever it is legal."
    )

    def named(self, encounter: Encounter) -> Self:
        return replace(self, defender=_in_cell(encounter, self.defender))

    def check(self, encounter: Encounter) -> None:
        in_the_open(encounter[self.defender])
        # With no enemies there is no work, but the tactic is still read.
        alone = encounter.keeping([encounter.index(self.defender)])
        Stand(alone, self.defender).play(1, self.tactic)

    def ask(self, encounter: Encounter) -> Row:
        return stand(encounter, self.defender, self.rounds, self.tactic).as_json()

    def readings(self, row: Row) -> Iterator[Reading]:
        yield Reading("survive", row["tactic"], row["survive"])
        yield from (Reading("survive", tactic, chance) for tactic, chance in row["tactics"].items())

    def measures(self, encounter: Encounter) -> Iterable[str]:
        return ["survive"]

    def series_in(self, encounter: Encounter) -> Iterable[str]:
        defenses = encounter[self.defender].fighter.defense_names
        return [self.tactic, GREEDY, *map(kind_of, defenses)]

    def title(self) -> str:
        return lasting(self.defender, self.rounds)


@dataclass(frozen=True)
class AskSolve(SweepQuestion):
    defense: str = BEST
    options = ("defense",)
    series = "side"

    def check(self, encounter: Encounter) -> None:
        if 2 not in (len(encounter.teams), len(encounter.present().teams)):
            solve(encounter)

    def ask(self, encounter: Encounter) -> Row:
        return solve(encounter, self.defense).as_json()

    def readings(self, row: Row) -> Iterator[Reading]:
        for measure in ("score", "win"):
            yield from (Reading(measure, side, chance) for side, chance in row[measure].items())
        yield Reading("draw", "", row["draw"])
        if row["rounds"] is not None:
            yield Reading("rounds", "", row["rounds"], chance=False)

    def measures(self, encounter: Encounter) -> Iterable[str]:
        return ["score", "win", "draw", "rounds"]

    def title(self) -> str:
        how = "the best defense" if self.defense == BEST else "the sheets' tactics"
        return f"The whole fight, with {how}"


@dataclass(frozen=True)
class AskSimulate(SweepQuestion):
    seed: int
    fights: int | None = None
    precision: float | None = None
    threads: int | None = None
    like: Policy | None = None
    options = ("fights", "seed", "precision", "threads")
    series = "side"

    def check(self, encounter: Encounter) -> None:
        """Any encounter can be simulated."""

    def ask(self, encounter: Encounter) -> Row:
        return simulate(
            encounter,
            self.fights,
            self.seed,
            precision=self.precision,
            threads=self.threads,
            like=self.like,
        ).as_json()

    def readings(self, row: Row) -> Iterator[Reading]:
        doubt = row["learning_error"]
        for side, rate in row["rates"].items():
            yield Reading("win", side, rate["rate"], interval=(rate["low"], rate["high"]))
        for measure in TOLLS:
            for side, toll in row["toll"].items():
                share, low, high = Rate.of(toll[measure], row["fights"], TOLL_DOUBT * doubt)
                yield Reading(measure, side, share, interval=(low, high))
        for measure, key in (("draw", "draws"), ("unfinished", "unfinished")):
            share, low, high = Rate.of(row[key], row["fights"], doubt)
            yield Reading(measure, "", share, interval=(low, high))
        mean, margin = row["mean_rounds"], row["rounds_margin"]
        yield Reading("rounds", "", mean, chance=False, interval=(mean - margin, mean + margin))

    def measures(self, encounter: Encounter) -> Iterable[str]:
        return ["win", *TOLLS, "draw", "unfinished", "rounds"]

    def title(self) -> str:
        return "The whole fight, with the sheets' tactics"

    def basis(self, rows: list[Row]) -> str:
        counts = sorted({row["fights"] for row in rows if "fights" in row})
        fights = " to ".join(f"{count:,}" for count in dict.fromkeys((counts[0], counts[-1])))
        play = ", best play estimated" * any(row.get("exact_play") is False for row in rows)
        kept = sum(any(its["habit_kept"] for its in row.get("play", {}).values()) for row in rows)
        habits = f", habits played in {counted(kept, 'cell')} where learning did no better" * bool(
            kept
        )
        return f"Sampled: {fights} fights a cell, seed {self.seed}{play}{habits}"


def question(
    odds: tuple[str, str] | None,
    stand: str | None,
    solve: bool,
    simulate: bool,
    options: Mapping[str, Any],
) -> SweepQuestion:
    """The one question that was asked, with those of its options that were given."""
    asked = {
        "odds": odds is not None,
        "stand": stand is not None,
        "solve": solve,
        "simulate": simulate,
    }
    if sum(map(bool, asked.values())) != 1:
        raise BadInput("Ask exactly one question: odds, stand, solve or simulate.")
    given = {name: value for name, value in options.items() if value is not None}
    if odds is not None:
        if isinstance(odds, str) or len(odds) != 2:
            raise BadInput("Name the attacker and the defender.", "odds")
        return AskOdds(*odds, given)
    if stand is not None:
        read = keyed(given, AskStand.options, "option for a stand")
        rounds = whole(read.get("rounds", AskStand.rounds), 1, limits.ROUNDS, "rounds")
        return AskStand(stand, rounds, joined(map(str, split(read.get("tactic", BEST))), ","))
    if solve:
        read = keyed(given, AskSolve.options, "option for solving")
        return AskSolve(choose(read.get("defense", BEST), (BEST, "tactics"), "defense"))
    read = keyed(given, AskSimulate.options, "option for simulating")
    return AskSimulate(settle_seed(read.pop("seed", None)), **read)
