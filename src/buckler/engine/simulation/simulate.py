"""Q4: many fights, played by tactics with seeded dice.

A fight's number and the seed fix its dice, so threads change no result and the narrator can replay
any fight. Each thread has a store, which starts afresh when it fills. A small fight is mapped as
for the solver, and its map is walked.
"""

import math
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

import numpy as np

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.fields import whole
from buckler.engine import assumptions, best, solvable
from buckler.engine.collector import collector_paused
from buckler.engine.estimates.policy import Policy
from buckler.engine.fight import play_out
from buckler.engine.rng import fight_seed, settle_seed
from buckler.engine.sampling.simulate_kernel import DRAW, FIRST_TEAM, UNFINISHED
from buckler.engine.sampling.walk import Route
from buckler.engine.simulation.workers import Workers
from buckler.engine.transitions.store import Numbers, Progress
from buckler.errors import BadInput, TooLarge

DEFAULT_FIGHTS = 100_000
_Z = 1.959963984540054  # 95% of a normal distribution lies within this many deviations
_FIRST_LOOK = 2_000
_WORTH_A_ROUTE = 100_000
# With fewer of the rarer ending, a sample can't show its own noise. Nor is it trusted to gain more.
_FEWEST_UPSETS, _MOST_GAIN = 20, 10
TOLL_DOUBT = 2.0
TOLLS = ("down", "dead", "maimed", "fled")


class Rate(NamedTuple):
    """A sampled chance with its 95% Wilson interval."""

    rate: float
    low: float
    high: float

    @classmethod
    def of(cls, count: float, fights: float, doubt: float = 0.0) -> "Rate":
        """`doubt` is what learning adds: half its own 95% interval, at even odds.

        It is counted as the noise of a smaller sample, so that it too shrinks toward 0 and 1.
        """
        rate, worth = count / fights, 1 / (1 / fights + (2 * doubt / _Z) ** 2)
        centre = (rate * worth + _Z**2 / 2) / (worth + _Z**2)
        half = _Z * math.sqrt(rate * (1 - rate) * worth + _Z**2 / 4) / (worth + _Z**2)
        low, high = 0.0 if count == 0 else centre - half, 1.0 if count == fights else centre + half
        return cls(rate, low, high)

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2


@dataclass(frozen=True)
class Replay:
    """One of the fights. `fight(encounter, seed)` tells it."""

    seed: int
    winner: str | None
    rounds: int


@dataclass(frozen=True)
class Fortunes:
    """One combatant's averages over the fights."""

    name: str
    side: str
    out: float
    losses: dict[str, float]
    """From the start of a fight to its end."""
    broken: dict[str, float]
    defenses: dict[str, float]
    """Uses a fight."""
    fled: float = 0.0


@dataclass(frozen=True)
class Simulation:
    """A fight that was played many times."""

    seed: int
    """The seed, which gives the same result again."""
    fights: int
    """How many fights were played."""
    wins: dict[str, int]
    """How many each side won."""
    draws: int
    """How many left nobody."""
    unfinished: int
    """How many were stopped at `max_rounds`."""
    lengths: dict[int, int]
    """How many fights took each number of rounds."""
    combatants: tuple[Fortunes, ...]
    """What happened to each combatant, on average."""
    typical: Replay
    """The commonest ending, at its median length."""
    upset: Replay | None
    """A win for the side that wins least, if it isn't the favorite."""
    toll: dict[str, dict[str, int]]
    """For each side, the fights that leave one of it `down`, `dead`, newly `maimed` or `fled`."""
    exact_play: bool
    """False where those who play `best` go by an estimate, and so may play a little worse."""
    play: assumptions.Play
    """How each side attacked and defended."""
    learning_error: float = 0.0
    """How far another study of best play might move an even chance. Every interval includes it."""
    standoff: str | None = None
    """Why the first unfinished fight didn't end, if that was because nobody would close."""
    without_luck: dict[str, Rate] = field(default_factory=dict)
    """Each side's chance to win with the luck of the rolls taken out, if that was asked for."""

    @property
    def assumes(self) -> str:
        """`play` in a line, with how to ask for better."""
        return assumptions.with_advice(self.play)

    def rate(self, count: int) -> Rate:
        """The share of fights that had an ending which came up so often, with its interval."""
        return Rate.of(count, self.fights, self.learning_error)

    def toll_rate(self, count: int) -> Rate:
        """The same for anything else.

        Best play cares less about that, so it varies more between studies.
        """
        return Rate.of(count, self.fights, TOLL_DOUBT * self.learning_error)

    @property
    def rates(self) -> dict[str, Rate]:
        """Each side's chance to win."""
        return {side: self.rate(count) for side, count in self.wins.items()}

    @property
    def mean_rounds(self) -> float:
        return sum(rounds * count for rounds, count in self.lengths.items()) / self.fights

    @property
    def rounds_margin(self) -> float:
        """Half the 95% interval of `mean_rounds`."""
        mean = self.mean_rounds
        squares = sum(count * (rounds - mean) ** 2 for rounds, count in self.lengths.items())
        learning = 2 * TOLL_DOUBT * self.learning_error
        return math.sqrt(squares / self.fights * (_Z**2 / self.fights + learning**2))

    def rounds_at(self, share: float) -> int:
        """The length that this share of the fights don't exceed."""
        return _quantile(self.lengths, share)

    def as_json(self) -> dict[str, Any]:
        rates = {side: rate._asdict() for side, rate in self.rates.items()}
        counts = {name: value for name, value in asdict(self).items() if name != "without_luck"}
        return counts | {
            "lengths": {str(rounds): count for rounds, count in self.lengths.items()},
            "combatants": [asdict(who) for who in self.combatants],
            "rates": rates,
            **assumptions.as_json(self.play),
            "mean_rounds": self.mean_rounds,
            "rounds_margin": self.rounds_margin,
        }


def cores() -> int:
    """How many cores this process may use."""
    allowed = getattr(os, "sched_getaffinity", None)
    return len(allowed(0)) if allowed else os.cpu_count() or 1


@collector_paused()
def simulate(
    encounter: Encounter,
    fights: int | None = None,
    seed: int | None = None,
    *,
    precision: float | None = None,
    threads: int | None = None,
    like: Policy | None = None,
    effort: float = 1.0,
    without_luck: bool = False,
    progress: Progress | None = None,
    studying: Progress | None = None,
) -> Simulation:
    """Play many fights. A seed gives the same result on any number of threads.

    With `precision`, play until the dice leave each side's chance within that much either way
    (0.005 is half a percentage point); `fights` is then the most to play. `like` and `effort` are
    as for `best.work_out`, and `studying` is told how far that has come. Where best play is
    learned, `without_luck` also gives narrower intervals for the wins.
    """
    seed = settle_seed(seed)
    usual = DEFAULT_FIGHTS if precision is None else limits.FIGHTS
    most = usual if fights is None else whole(fights, 1, limits.FIGHTS, "fights")
    most_threads = (
        min(cores(), 16) if threads is None else whole(threads, 1, limits.THREADS, "threads")
    )
    if precision is not None and not 0 < precision < 1:
        raise BadInput(
            "Give a number between 0 and 1, such as 0.005 for half a point.", "precision"
        )
    if precision and fights is None and _Z / 2 / precision > math.sqrt(limits.FIGHTS):
        raise TooLarge(
            f"That precision could take more than the limit of {limits.FIGHTS:,} fights."
        )
    if not encounter.combatants:
        raise BadInput("There is nobody in this encounter.")
    present = encounter.present()
    if present.over:
        return _walkover(encounter, seed, most if precision is None else min(most, _FIRST_LOOK))
    expected = most if precision is None else int(precision**-2)
    way = _way(present, expected, like, studying, effort)
    workers = Workers(present, seed, most_threads, way, without_luck)
    workers.play_up_to(most if precision is None else min(most, _FIRST_LOOK), progress)
    while precision and workers.played < most:
        wins = workers.endings[FIRST_TEAM:].sum(axis=1).tolist()
        widest = max(Rate.of(count, workers.played).margin for count in wins)
        if widest <= precision:
            break
        # A rate near 0 or 1 tightens faster than this rule of thumb, so take it in stages.
        growth = min(10, 1.02 * (widest / precision) ** 2)
        workers.play_up_to(min(most, math.ceil(workers.played * growth)), progress)
    workers.finish()
    return _report(encounter, seed, workers, way)


def _quantile(counts: dict[int, int], share: float) -> int:
    reached = np.cumsum(list(counts.values()))
    return list(counts)[int(np.searchsorted(reached, share * reached[-1]))]


def _way(
    position: Encounter, fights: int, like: Policy | None, studying: Progress | None, effort: float
) -> Route | Policy | None:
    if position.anyone_plays_best:
        return best.work_out(position, like, studying, effort)
    if fights >= _WORTH_A_ROUTE and solvable.may_solve(position):
        with suppress(TooLarge):
            return Route(position, min(limits.PLAY_STATES, fights // 4))
    return None


def _walkover(encounter: Encounter, seed: int, fights: int) -> Simulation:
    """A fight that is over before a die is rolled."""
    winner, rounds = encounter.winner, encounter.round
    return Simulation(
        seed,
        fights,
        {side: fights * (side in encounter.winners) for side in encounter.scored_sides},
        fights * (winner is None),
        0,
        {rounds: fights},
        tuple(
            _fortunes(who, who.state, who.is_out, _losses_so_far(who), [])
            for who in encounter.present().combatants
        ),
        Replay(fight_seed(seed, 0), winner, rounds),
        None,
        {side: _toll_so_far(encounter, side, fights) for side in encounter.scored_sides},
        True,
        {},
    )


def _toll_so_far(encounter: Encounter, side: str, fights: int) -> dict[str, int]:
    members = [who for who in encounter.present().combatants if who.side == side]
    down, dead = any(w.is_out for w in members), any(w.fighter.toll(w.state).dead for w in members)
    return dict(zip(TOLLS, (fights * down, fights * dead, 0, 0), strict=True))


def _losses_so_far(who: Combatant) -> list[float]:
    lost = [0] * len(who.fighter.loss_names)
    return [*lost, *(broken for _, broken in who.fighter.breakage(who.state))]


def _report(
    encounter: Encounter, seed: int, workers: Workers, way: Route | Policy | None
) -> Simulation:
    learned = way if isinstance(way, Policy) else None
    endings, examples = (
        workers.endings,
        workers.counts(lambda run: run.endings["earliest"]).min(axis=0),
    )
    present, before = encounter.present(), max(encounter.round - 1, 0)
    counts, teams = endings.sum(axis=1).tolist(), present.teams
    wins = {side: counts[n] for n, team in enumerate(teams, FIRST_TEAM) for side in team}

    def lengths(counts: Numbers) -> dict[int, int]:
        return {rounds: count for rounds, count in enumerate(counts.tolist(), before) if count}

    def replay(ending: int) -> Replay:
        rounds = _quantile(lengths(endings[ending]), 0.5)
        winner = teams[ending - FIRST_TEAM][0] if ending >= FIRST_TEAM else None
        return Replay(fight_seed(seed, int(examples[ending, rounds - before])), winner, rounds)

    def means(name: str) -> Any:
        return (workers.counts(lambda run: run.totals[name]).sum(axis=0) / workers.played).tolist()

    commonest = counts.index(max(counts))
    rarer = [e for e in range(FIRST_TEAM, len(counts)) if counts[e] and e != commonest]
    out, lost, used, fled = (means(name) for name in ("out", "losses", "defenses", "fled"))
    starts = {who.fighter: who.state for who in present.combatants}
    counted = workers.counts(lambda run: np.column_stack([run.tolls[name] for name in TOLLS]))
    tolls = dict(zip(present.sides, counted.sum(axis=0).tolist(), strict=True))
    standoff = None
    if counts[UNFINISHED] and present.places:
        player = best.BestPlay(encounter, way=way) if present.anyone_plays_best else None
        with suppress(TooLarge):
            standoff = play_out(encounter, replay(UNFINISHED).seed, player).standoff
    return Simulation(
        seed,
        workers.played,
        {side: wins.get(side, 0) for side in encounter.scored_sides},
        counts[DRAW],
        counts[UNFINISHED],
        lengths(endings.sum(axis=0)),
        tuple(
            _fortunes(who, starts[who.fighter], out[n], lost[n], used[n], fled[n])
            for n, who in enumerate(present.combatants)
        ),
        replay(commonest),
        replay(min(rarer, key=counts.__getitem__)) if rarer else None,
        {
            side: dict(zip(TOLLS, tolls.get(side, [0] * len(TOLLS)), strict=True))
            for side in encounter.scored_sides
        },
        learned is None,
        assumptions.play_of(present, learned.fallbacks if learned else None),
        learned.doubt if learned else 0.0,
        standoff,
        _without_luck(present, workers, learned.doubt) if learned else {},
    )


def _without_luck(present: Encounter, workers: Workers, doubt: float) -> dict[str, Rate]:
    """Scores that are less noisy than wins are worth as much as a larger number of fights."""
    scores, fights = workers.scores_without_luck, workers.played
    if scores is None:
        return {}
    counts, found = workers.endings.sum(axis=1).tolist(), dict[str, Rate]()
    undecided = (counts[DRAW] + counts[UNFINISHED]) / fights
    for number, team in enumerate(present.teams):
        counted, its = counts[FIRST_TEAM + number] / fights, scores[:, number]
        # A score has half of each draw in it. Those are only counted, so their noise comes back.
        rate = float(its.mean()) - undecided / 2
        noise = (float(its.std()) + math.sqrt(undecided * (1 - undecided)) / 2) ** 2
        # Where one side nearly always wins, there is too little luck to take out.
        if 0 < noise < rate * (1 - rate) and fights * min(counted, 1 - counted) >= _FEWEST_UPSETS:
            worth = fights * min(_MOST_GAIN, rate * (1 - rate) / noise)
            found |= dict.fromkeys(team, Rate.of(rate * worth, worth, doubt))
    return found


def _fortunes(
    who: Combatant, start: Any, out: float, means: list[float], uses: list[float], fled: float = 0.0
) -> Fortunes:
    """`means` has its losses since the state `start`, which may not be its own, then breakage."""
    fighter, rest = who.fighter, list(means)
    before = zip(fighter.loss_names, fighter.losses(start, who.state), strict=True)
    losses = {name: float(rest.pop(0) - lost) for name, lost in before}
    broken = {item: float(rest.pop(0) - was) for item, was in fighter.breakage(who.state)}
    defenses = {name: n for name, n in zip(fighter.defense_names, uses, strict=False) if n}
    return Fortunes(who.name, who.side, float(out), losses, broken, defenses, fled)
