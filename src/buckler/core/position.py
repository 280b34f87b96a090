"""All of a fight at one moment, as one immutable value. `machine.py` moves it on."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple, Self, TypeVar

from buckler.core import fight_rules
from buckler.core.chance import Faces
from buckler.core.combatant import Combatant
from buckler.core.fight_rules import NO_TEAM, OUT, UNDECIDED
from buckler.core.game import Game
from buckler.core.orders import Orders
from buckler.core.rules import HouseRules
from buckler.core.words import choose, keyword
from buckler.errors import BadInput

P = TypeVar("P", bound="Position")
_ABOUT_TEAMS = ("teams", "_team_numbers", "winning_team")


class Turn(NamedTuple):
    """A turn that has begun."""

    who: int
    attacks_made: int = 0
    stepped: bool = False
    """F10: whether it has stepped, or tried to."""
    resumed: bool = False
    """Whether it has been put off, and so has had its check of morale."""

    @property
    def is_fresh(self) -> bool:
        """Whether nothing has happened in it yet."""
        return not (self.attacks_made or self.stepped or self.resumed)


class Pending(NamedTuple):
    """A strike under way: an attack on one target. It changes no state until its last choice."""

    attacker: int
    defender: int
    orders: Orders
    defense: str | None = None
    faces: tuple[Faces, ...] | None = None
    choices: tuple[tuple[str, str], ...] = ()


class StepUnderWay(NamedTuple):
    """A contested step. It waits on its dice or, once they have failed, on stop or push."""

    who: int
    to: str
    orders: Orders
    faces: tuple[Faces, ...] | None = None


class MoreTargets(NamedTuple):
    """F11: an attack on several, which goes on after those that it has `struck`."""

    attacker: int
    orders: Orders
    struck: tuple[int, ...]


class Absent(NamedTuple):
    """One who has been left out of a position, but still counts for its side and for morale."""

    name: str
    side: str
    fallen: bool
    """Whether it is out or has fled, as all are but a bystander."""


class Ground(NamedTuple):
    """A position as `place_rules` takes it."""

    teams: list[int]
    standings: list[int]
    places: list[int]


@dataclass(frozen=True)
class Position:
    """A combatant is known here by its place in `combatants`, which is the order of listing."""

    game: Game
    """The game that it is played in."""
    rules: HouseRules
    """The house rules that are in force."""
    combatants: tuple[Combatant, ...]
    """Everybody, in the file's order."""
    _: KW_ONLY
    round: int = 0
    """The number of the round, which is 0 until the fight starts."""
    order: tuple[int, ...] = ()
    """The numbers of the combatants in turn order, once the fight has started."""
    turn: Turn | None = None
    """The turn under way, with its `who` and `attacks_made`, if there is one."""
    acted: frozenset[int] = frozenset()
    """Those whose turn in this round is over."""
    delayed: tuple[Turn, ...] = ()
    """Turns that began in this round and were put off."""
    awaited: tuple[tuple[int, int], ...] = ()
    """Each who has put off its turn, with the one whose turn it is to follow."""
    pending: Pending | None = None
    queue: tuple[StepUnderWay | MoreTargets, ...] = ()
    """What is left to play of an action, after any strike that is `pending`."""
    places: tuple[str, ...] = ()
    """The places, in the order of their line (F10)."""
    allies: tuple[tuple[str, ...], ...] = ()
    """F8: the sides of each team that has several."""
    bystanders: tuple[str, ...] = ()
    """F8: the sides that are on no team."""
    absent: tuple[Absent, ...] = ()
    together: bool = False
    """F1: whether those of a kind share one roll for initiative."""
    last_round: int | None = None
    """F5: an unattended fight stops, unfinished, as this round ends."""

    @property
    def sides(self) -> tuple[str, ...]:
        """Every side, in the order in which they are first listed."""
        return tuple(dict.fromkeys(combatant.side for combatant in self.combatants))

    def index(self, name: str) -> int:
        """The number in `combatants` of the one with this name, in any letter case."""
        names = [combatant.name for combatant in self.combatants]
        return names.index(choose(name, names, "combatant"))

    def __getitem__(self, name: str) -> Combatant:
        return self.combatants[self.index(name)]

    def called(self, name: str) -> list[int]:
        """The one of that name or, where the name is a counted sheet's, its copies."""
        names, wanted = [keyword(who.name) for who in self.combatants], keyword(name)
        if wanted in names:
            return [names.index(wanted)]
        return [
            n for n, other in enumerate(names) if re.fullmatch(f"{re.escape(wanted)}_[0-9]+", other)
        ]

    @property
    def current(self) -> Combatant | None:
        return self.combatants[self.turn.who] if self.turn else None

    @property
    def busy(self) -> bool:
        """Whether an action is under way, and must be played out before any other."""
        return bool(self.pending or self.queue)

    def place_named(self, name: str) -> str:
        if not self.places:
            raise BadInput("This fight has no places.")
        return choose(name, self.places, "place")

    def placed(self, who: int, place: str) -> Self:
        """With one combatant put at a place, as the game master may, with no step or contest."""
        return self.replacing({who: replace(self.combatants[who], at=self.place_named(place))})

    def ground(self, unseen: Collection[int] = ()) -> Ground:
        """Those `unseen` count as out."""
        teams, places = self._team_numbers, {place: n for n, place in enumerate(self.places)}
        return Ground(
            [teams.get(who.side, NO_TEAM) for who in self.combatants],
            [OUT if n in unseen else who.standing for n, who in enumerate(self.combatants)],
            [places.get(who.at or "", 0) for who in self.combatants],
        )

    # Teams

    @cached_property
    def teams(self) -> tuple[tuple[str, ...], ...]:
        """F8: the sides of each team that has anyone here, with those who are absent."""
        known = {keyword(side): side for side in (*(who.side for who in self.absent), *self.sides)}
        found: dict[str, tuple[str, ...]] = {}
        for listing in self.allies:
            team = tuple(known[word] for word in map(keyword, listing) if word in known)
            found |= dict.fromkeys(team, team)
        apart = set(map(keyword, self.bystanders))
        sides = (side for side in self.sides if keyword(side) not in apart)
        return tuple(dict.fromkeys(found.get(side, (side,)) for side in sides))

    @cached_property
    def _team_numbers(self) -> dict[str, int]:
        return {side: number for number, team in enumerate(self.teams) for side in team}

    def team_of(self, side: str) -> int | None:
        """The number of a side's team among `teams`, or None for a bystander."""
        return self._team_numbers.get(side)

    @property
    def scored_sides(self) -> tuple[str, ...]:
        """The sides that can win or lose, which are all but the bystanders."""
        return tuple(side for side in self.sides if side in self._team_numbers)

    def are_enemies(self, one: int, other: int) -> bool:
        teams = (self._team_numbers.get(self.combatants[n].side, NO_TEAM) for n in (one, other))
        return fight_rules.are_enemies(*teams)

    def taking_part(self) -> list[int]:
        """Those who have a place in each round: all but the fled and the bystanders."""
        teams = self._team_numbers
        return [n for n, who in enumerate(self.combatants) if not who.fled and who.side in teams]

    @cached_property
    def winning_team(self) -> int:
        """F5, as `fight_rules.verdict` gives it."""
        teams, standings, _ = self.ground()
        return fight_rules.verdict(len(teams), teams, standings)

    @property
    def over(self) -> bool:
        """Whether at most one team has anybody left in the fight (F5)."""
        return self.winning_team != UNDECIDED

    @property
    def winners(self) -> tuple[str, ...]:
        """Every side of the team that has won, even one that was wiped out."""
        return self.teams[self.winning_team] if self.winning_team >= 0 else ()

    @property
    def winner(self) -> str | None:
        """The first of the `winners`."""
        return next(iter(self.winners), None)

    @property
    def anyone_plays_best(self) -> bool:
        """F7: whether any choice that is still to come is by the tactic `best`."""
        everyone = (self.combatants[who] for who in self.taking_part())
        fighters = (who.fighter for who in everyone if who.takes_turns)
        return not self.over and any(f.attacks_best or f.defends_best for f in fighters)

    # The schedule of turns

    def waiting(self) -> list[int]:
        """F2: those whose turn in this round is still to come, if they can take it by then."""
        return list(self._to_come())

    def schedule(self) -> list[Turn | int]:
        """The rest of this round, as every engine plays it: the turn under way, then those to come.

        A turn that has begun is a `Turn`, and any other is just who takes it.
        """
        begun = {turn.who: turn for turn in self.delayed}
        able = (who for who in self._to_come() if self.combatants[who].takes_turns)
        return [*filter(None, [self.turn]), *(begun.get(who, who) for who in able)]

    def _to_come(self) -> Iterator[int]:
        begun = self.acted | {self.turn.who} if self.turn else self.acted
        if self.bystanders:  # they have a turn only when they are given one
            given, teams = {turn.who for turn in self.delayed}, self._team_numbers
            begun |= {n for n, who in enumerate(self.combatants) if who.side not in teams} - given
        in_order = filterfalse(begun.__contains__, self.order)
        return self._with_delays(list(in_order)) if self.awaited else in_order

    def _with_delays(self, in_order: list[int]) -> Iterator[int]:
        """A turn that was put off follows the one that it waits for, wherever the two stand."""
        awaited = {who: after for who, after in self.awaited if who in in_order}

        def followed(who: int) -> Iterator[int]:
            yield who
            for other in (other for other, after in awaited.items() if after == who):
                yield from followed(other)

        due = [who for who, after in awaited.items() if after not in in_order]
        for who in (*due, *filterfalse(awaited.__contains__, in_order)):
            yield from followed(who)

    def awaiting(self, who: int, after: int) -> Self:
        """With `who` to follow `after`. Where `after` was waiting for it, that wait is over."""
        awaited, last = dict(self.awaited), after
        while awaited.get(last, who) != who:
            last = awaited[last]
        awaited.pop(last, None)
        return self.but(awaited=(*awaited.items(), (who, after)))

    def up_next(self) -> int | None:
        """Who has the next turn in this round, if anyone."""
        return next((who for who in self._to_come() if self.combatants[who].takes_turns), None)

    # Changes

    def but(self, **changes: object) -> Self:
        """`dataclasses.replace` for the machine's many small steps, in a fifth of the time.

        Whatever else is remembered on a position must be dropped here, once it no longer holds.
        """
        new, values = object.__new__(type(self)), vars(self) | changes
        values.pop("so_far", None)
        if not changes.keys().isdisjoint(("combatants", "allies", "bystanders", "absent")):
            for name in _ABOUT_TEAMS:
                values.pop(name, None)
        object.__setattr__(new, "__dict__", values)
        return new

    def with_combatants(self, *changed: Combatant) -> Self:
        """A copy with these combatants in place of those with the same names."""
        return self.replacing({self.index(who.name): who for who in changed})

    def replacing(self, changed: Mapping[int, Combatant], **changes: object) -> Self:
        """With others at these places, and any `changes` as for `but`."""
        new, combatants = self.but(**changes), list(self.combatants)
        for index, who in changed.items():
            old, combatants[index] = combatants[index], who
            if who.side != old.side:
                for name in _ABOUT_TEAMS:
                    vars(new).pop(name, None)
            elif who is not old and OUT in (who.standing, old.standing):
                vars(new).pop("winning_team", None)
        vars(new)["combatants"] = tuple(combatants)
        return new

    def joined_by(self, newcomer: Combatant) -> Self:
        """With one more, listed last and last in the order. Its turn in this round is to come."""
        order = (*self.order, len(self.combatants)) if self.round else ()
        return replace(self, combatants=(*self.combatants, newcomer), order=order)

    def moved(self, who: int, place: int) -> Self:
        """With one combatant at another place in the order, which gives nobody another turn."""
        order = [other for other in self.order if other != who]
        order.insert(place, who)
        return replace(self, order=tuple(order))

    def keeping(self, kept: Sequence[int]) -> Self:
        """With only these combatants, listed in this order."""
        new = {old: index for index, old in enumerate(kept)}

        def renumbered(*turns: Turn | None) -> tuple[Turn, ...]:
            return tuple(t._replace(who=new[t.who]) for t in turns if t and t.who in new)

        pending = self.pending
        if pending and pending.attacker in new and pending.defender in new:
            pending = pending._replace(
                attacker=new[pending.attacker], defender=new[pending.defender]
            )
        else:
            pending = None
        queue: list[StepUnderWay | MoreTargets] = []
        for entry in (entry for entry in self.queue if entry[0] in new):
            if isinstance(entry, StepUnderWay):
                queue.append(entry._replace(who=new[entry.who]))
            elif struck := tuple(new[who] for who in entry.struck if who in new):
                queue.append(MoreTargets(new[entry.attacker], entry.orders, struck))
        return replace(
            self,
            combatants=tuple(self.combatants[old] for old in kept),
            order=tuple(new[old] for old in self.order if old in new),
            turn=next(iter(renumbered(self.turn)), None),
            acted=frozenset(new[old] for old in self.acted if old in new),
            delayed=renumbered(*self.delayed),
            awaited=tuple((new[a], new[b]) for a, b in self.awaited if a in new and b in new),
            pending=pending,
            queue=tuple(queue),
        )

    def unattended(self) -> Self:
        """F5: bound to stop after `max_rounds`, or with the round under way if that is later."""
        return replace(self, last_round=max(self.rules.max_rounds, self.round))

    def present(self) -> Self:
        """Without those who have fled, or the bystanders."""
        return self._only(lambda who: not who.fled)

    def fighting(self) -> Self:
        """`present`, and also without those who are out, who can't change the ending.

        The targets so far of an attack on several stay, as they count against its number.
        """
        struck = [
            who for each in self.queue if isinstance(each, MoreTargets) for who in each.struck
        ]
        names = {self.combatants[who].name for who in struck}
        return self._only(lambda who: who.standing != OUT or who.name in names)

    def _only(self, wanted: Callable[[Combatant], bool]) -> Self:
        kept = dict.fromkeys(n for n in self.taking_part() if wanted(self.combatants[n]))
        if len(kept) == len(self.combatants):
            return self
        gone = (who for n, who in enumerate(self.combatants) if n not in kept)
        absent = (Absent(who.name, who.side, who.standing == OUT) for who in gone)
        return self.keeping(list(kept)).but(absent=(*self.absent, *absent))
