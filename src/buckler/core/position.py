"""All of a fight at one moment, as one immutable value. `machine.py` moves it on."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple, Self

from buckler.core.chance import Faces
from buckler.core.combatant import Combatant
from buckler.core.fight_rules import OUT
from buckler.core.game import Game
from buckler.core.sheet import HouseRules, Orders
from buckler.core.words import choose, keyword


class Turn(NamedTuple):
    """A turn that has begun."""

    who: int
    attacks_made: int = 0


class Pending(NamedTuple):
    """An attack under way. It changes nobody's state until its last choice is made."""

    attacker: int
    defender: int
    orders: Orders
    defense: str | None = None
    faces: tuple[Faces, ...] | None = None
    choices: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class Position:
    """A combatant is known here by its place in `combatants`, which is the order of listing."""

    game: Game
    rules: HouseRules
    combatants: tuple[Combatant, ...]
    _: KW_ONLY
    round: int = 0
    """0 until the fight starts."""
    order: tuple[int, ...] = ()
    """Everyone, in turn order, once the fight has started."""
    turn: Turn | None = None
    acted: frozenset[int] = frozenset()
    """Those whose turn in this round is over."""
    delayed: tuple[Turn, ...] = ()
    """Turns that began in this round and were put off."""
    awaited: tuple[tuple[int, int], ...] = ()
    """Each who has put off its turn, with the one whose turn it is to follow."""
    pending: Pending | None = None
    together: bool = False
    """F1: whether those of a kind share one roll for initiative."""
    last_round: int | None = None
    """F5: an unattended fight stops, unfinished, as this round ends."""

    @property
    def sides(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(combatant.side for combatant in self.combatants))

    def index(self, name: str) -> int:
        """The place of the combatant of that name, in any letter case."""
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

    @cached_property
    def sides_left(self) -> frozenset[str]:
        return frozenset([c.side for c in self.combatants if c.standing != OUT])

    @property
    def over(self) -> bool:
        """F5: at most one side has anyone in the fight."""
        return len(self.sides_left) < 2

    @property
    def winner(self) -> str | None:
        return next(iter(self.sides_left), None) if self.over else None

    @property
    def anyone_plays_best(self) -> bool:
        """F7: whether any choice that is still to come is by the tactic `best`."""
        fighters = (who.fighter for who in self.combatants if who.takes_turns)
        return not self.over and any(f.attacks_best or f.defends_best for f in fighters)

    def waiting(self) -> list[int]:
        """F2: those whose turn in this round is still to come, if they can take it by then."""
        return list(self._to_come())

    def _to_come(self) -> Iterator[int]:
        begun = self.acted | {self.turn.who} if self.turn else self.acted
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

    def but(self, **changes: object) -> Self:
        """`dataclasses.replace` for the machine's many small steps, in a fifth of the time.

        Whatever else is remembered on a position must be dropped here, once it no longer holds.
        """
        new, values = object.__new__(type(self)), vars(self) | changes
        values.pop("so_far", None)
        if "combatants" in changes:
            values.pop("sides_left", None)
        object.__setattr__(new, "__dict__", values)
        return new

    def with_combatants(self, *changed: Combatant) -> Self:
        """The position with these in place of their namesakes."""
        return self.replacing({self.index(who.name): who for who in changed})

    def replacing(self, changed: Mapping[int, Combatant], **changes: object) -> Self:
        """With others at these places, and any `changes` as for `but`."""
        new, combatants = self.but(**changes), list(self.combatants)
        for index, who in changed.items():
            old, combatants[index] = combatants[index], who
            if who is not old and (who.side != old.side or OUT in (who.standing, old.standing)):
                vars(new).pop("sides_left", None)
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
            return tuple(Turn(new[t.who], t.attacks_made) for t in turns if t and t.who in new)

        pending = self.pending
        if pending and pending.attacker in new and pending.defender in new:
            pending = pending._replace(
                attacker=new[pending.attacker], defender=new[pending.defender]
            )
        else:
            pending = None
        return replace(
            self,
            combatants=tuple(self.combatants[old] for old in kept),
            order=tuple(new[old] for old in self.order if old in new),
            turn=next(iter(renumbered(self.turn)), None),
            acted=frozenset(new[old] for old in self.acted if old in new),
            delayed=renumbered(*self.delayed),
            awaited=tuple((new[a], new[b]) for a, b in self.awaited if a in new and b in new),
            pending=pending,
        )

    def unattended(self) -> Self:
        """F5: bound to stop after `max_rounds`, or with the round under way if that is later."""
        return replace(self, last_round=max(self.rules.max_rounds, self.round))

    def present(self) -> Self:
        """Without those who have fled."""
        return self._only(lambda who: not who.fled)

    def fighting(self) -> Self:
        """Without those who have fled or are out, who can make no difference to the ending."""
        return self._only(lambda who: who.standing != OUT)

    def _only(self, wanted: Callable[[Combatant], bool]) -> Self:
        kept = [index for index, who in enumerate(self.combatants) if wanted(who)]
        return self if len(kept) == len(self.combatants) else self.keeping(kept)
