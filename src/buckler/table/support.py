"""What a game gives the table. The defaults serve a game that gives nothing."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pkgutil import resolve_name
from typing import Any, ClassVar, NamedTuple

from buckler.core.combatant import Combatant
from buckler.core.game import Game
from buckler.core.sheet import OwnCondition
from buckler.core.terms import AnyAttack, Relation, Steps
from buckler.core.words import counted, keyword, plain, shown
from buckler.errors import BadInput, IllegalMove
from buckler.table.combatants import in_state, state_of

Written = dict[str, Any]
"""A sheet's `state` field, as plain data."""
Wording = Mapping[str, Mapping[str, Any]]
"""By a field's dotted name, what to change of its `web.shared.forms.Field`."""

HELPLESS = "helpless"
CAUGHT_OUT = (HELPLESS, "unaware")
"""F4: switches of a state, which the table gives and ends as it does conditions."""
USES = "uses"
"""The field of a state that says how many uses each weapon has left."""
FOR_GOOD = "when the game master says"


class Gauge(NamedTuple):
    """Something that can run out, such as stamina."""

    label: str
    """Its name for people."""
    left: int
    """How much is left."""
    full: int
    """How much there is when it is full."""


class Part(NamedTuple):
    """One place on a body."""

    place: str
    """The part's name."""
    wounds: int
    """The wounds that it has."""
    mark: int
    """The wounds at which it stops working."""
    word: str
    """What it is called with those wounds, such as Injured."""
    job: str
    """What it is committed to, or nothing."""


class Condition(NamedTuple):
    """A condition that a combatant has, as the table shows it."""

    name: str
    """Its name."""
    does: str
    """What it does, in words."""
    ends: str
    """When it ends, in words."""
    by: str = ""
    """The other combatant, where it is a relation."""
    hidden: bool = False
    """Whether it is kept from the players."""


class Glance(NamedTuple):
    """How a combatant stands."""

    health: Gauge | None
    """Its health, as a bar, in a game that keeps that in one number."""
    gauges: tuple[Gauge, ...]
    """Whatever else it can run out of."""
    parts: tuple[Part, ...]
    """The parts of its body, in a game that has them."""
    tags: tuple[str, ...]
    """Short words for anything else about it."""
    looks: str
    """How hurt it seems to its enemies, without a number."""
    conditions: tuple[Condition, ...] = ()
    """The table fills these in."""


class Track(NamedTuple):
    """A number in the written state that goes from `fresh` to `worst` as it is used up."""

    path: tuple[str, ...]
    """The field of the state that holds it, and the key within that field if it has one."""
    label: str
    """Its name for people."""
    value: int
    """Its value now."""
    fresh: int
    """Its value when nothing is lost."""
    worst: int = 0
    """Its value when all is lost."""

    @property
    def key(self) -> str:
        """Its path as one dotted word."""
        return ".".join(map(keyword, self.path))

    @property
    def lost(self) -> int:
        """How much of it is lost."""
        return abs(self.value - self.fresh)

    @property
    def room(self) -> int:
        """How much of it can be lost in all."""
        return abs(self.worst - self.fresh)

    def written(self, lost: int) -> Written:
        lost = max(0, min(lost, self.room))
        value = self.fresh + (lost if self.worst > self.fresh else -lost)
        return {self.path[0]: {self.path[1]: value} if self.path[1:] else value}


class TableSupport:
    """Macros that it needs go in a `table.html` beside the subclass's module."""

    actions: ClassVar[tuple[Any, ...]] = ()
    """The game's own actions, each a subclass of `SceneAction` from `buckler.table.actions.base`.
    """
    choices: ClassVar[tuple[str, ...]] = ()
    """The names of its choices after a roll. Given these, a misspelled one is refused."""
    own_orders: ClassVar[tuple[str, ...]] = ("weapon",)
    """The orders that are the attacker's to give.

    A seat can give only these, and those that its fighter's `actions` use.
    """
    own_choices: ClassVar[tuple[str, ...]] = ()
    """The choices that a seat may answer in advance."""
    defenses: ClassVar[Mapping[str, str]] = {}
    """What each defense does, in a few words for its player's phone."""
    wording: ClassVar[Wording] = {}
    """How the forms show each field, by its dotted name, such as `orders.style`.

    An entry can set its `title`, `hint`, `key`, `options`, `default` and `shown`. The `hint`
    of `CHOICE.ANSWER` tells a player what that answer to a choice after the roll does.
    """
    greedy_aim: ClassVar[str] = "the least expected loss"
    """What greedy is after, in words that follow `for`."""
    lasting: ClassVar[tuple[str, ...]] = ()
    """The fields of a state that go on to another fight, beside its health."""
    terrain: ClassVar[tuple[str, ...]] = ()
    """The fields of a sheet, such as its cover, that stay behind when it goes on to another fight.
    """
    maiming: ClassVar[str] = "maiming"
    """Its word for harm that leaves a part `missing`, which a rest restores only if asked to."""
    conditions: ClassVar[tuple[str, ...]] = ()
    """The conditions in the game's rules.

    A game that has any must also write `suffered`, `with_condition` and `without_condition`.
    Its relations are conditions too, and need neither a place here nor those methods.
    """
    wear: ClassVar[str] = ""
    """The field of a state that has a track for each weapon."""
    held: ClassVar[tuple[str, ...]] = ("weapon",)
    """The fields of a state that name a weapon."""

    def health(self, who: Combatant) -> list[Track]:
        """The tracks that hold its health.

        By default that is the field of its state that leaves it no health at 0.
        """
        health, fresh = who.fighter.health, in_state(who, {})
        for field in type(who.sheet.state).model_fields:
            with suppress(BadInput):
                if not health(in_state(who, {field: 0}).state):
                    return [Track((field,), plain(field), health(who.state), health(fresh.state))]
        return []

    def tracks(self, who: Combatant) -> list[Track]:
        """All that it can use up, such as stamina. Damage on these outlasts a change of sheet."""
        return self.health(who) + uses(who)

    def lasting_fields(self, who: Combatant) -> set[str]:
        """The fields of its state that go on to another fight."""
        return {*self.lasting, *(track.path[0] for track in self.health(who) + uses(who))}

    def called(self, who: Combatant, field: str) -> str:
        """The players' name for a field of its state."""
        labels = {track.key: track.label for track in self.health(who)} | {self.wear: "worn gear"}
        return labels.get(field, plain(field))

    def glance(self, who: Combatant) -> Glance:
        """How it stands, for the turn order and the players' pages."""
        left, full = (who.fighter.health(each.state) for each in (who, in_state(who, {})))
        label = self._health_label(who)
        gauges = [Gauge(t.label, t.value, t.fresh) for t in self.tracks(who) if t.label != label]
        return Glance(Gauge(label, left, full), tuple(gauges), (), tags(who), looks(left, full))

    def outward(self, who: Combatant) -> tuple[str, ...]:
        """The tags of its glance that name no weapon, which a mask leaves on show."""
        return tags(who)

    def seen_shelter(self, who: Combatant, aim: Any) -> str | None:
        """Its fighter's `shelter`, if the players can see the reason. An immunity is secret."""
        return who.fighter.shelter(who.state)

    def suffered(self, who: Combatant) -> list[Condition]:
        """Those of the game's `conditions` and relations that it has."""
        return [Condition(it.name, "", _ending(it), other) for it, other in who.related.items()]

    def with_condition(self, who: Combatant, name: str, other: str | None) -> Combatant:
        """The combatant with one of those. `other` is whom a relation is to name."""
        if relation := self.relation(who, name):
            return who.with_related(relation, other)
        raise NotImplementedError

    def without_condition(self, who: Combatant, name: str) -> Combatant:
        """The combatant without it."""
        if relation := self.relation(who, name):
            return who.with_related(relation, None)
        raise NotImplementedError

    def relation(self, who: Combatant, name: str) -> Relation | None:
        """The relation that the condition of this name is, if it is one."""
        return next((each for each in who.fighter.relations if each.name == keyword(name)), None)

    def condition_names(self, who: Combatant) -> tuple[str, ...]:
        """Every condition that the table offers for it."""
        switches = (name for name in CAUGHT_OUT if name in type(who.sheet.state).model_fields)
        relations = (relation.name for relation in who.fighter.relations)
        return tuple(dict.fromkeys([*self.conditions, *relations, *switches]))

    def ailments(self, who: Combatant) -> list[str]:
        """Those of its `condition_names` that it has."""
        switches = (name for name in CAUGHT_OUT if state_of(who).get(name))
        return [*(each.name for each in self.suffered(who)), *switches]

    def suffers(self, who: Combatant, name: str) -> bool:
        """Whether it has the condition of this name."""
        return keyword(name) in self.ailments(who)

    def afflicted(self, who: Combatant, name: str, other: str | None = None) -> Combatant:
        """The combatant with any of its `condition_names`."""
        if (name := keyword(name)) in CAUGHT_OUT:
            return self.patched(who, {name: True})
        relation = self.relation(who, name)
        if relation and not (other := other or who.related.get(relation)):
            raise IllegalMove(f"{who.name} has no {relation.other}.")
        return self.with_condition(who, name, other)

    def relieved(self, who: Combatant, name: str) -> Combatant:
        """The combatant without that one."""
        if (name := keyword(name)) in CAUGHT_OUT:
            return self.patched(who, {name: False})
        return self.without_condition(who, name)

    def lasting_state(self, who: Combatant) -> Written:
        """What it takes of its state to another fight."""
        lasting = self.lasting_fields(who)
        return {field: value for field, value in state_of(who).items() if field in lasting}

    def why_out(self, who: Combatant) -> str:
        """Why it is out, in a few words for the log."""
        return f"it has no {self._health_label(who)} left"

    def _health_label(self, who: Combatant) -> str:
        return next((track.label for track in self.health(who)), "health")

    def places(self, who: Combatant) -> list[str]:
        """The parts in which it can be harmed, the usual one first."""
        return []

    def harm(self, who: Combatant, amount: int, place: str | None) -> tuple[Combatant, Steps]:
        """Harm that nothing defends against. A negative amount heals."""
        if place:
            raise BadInput("This game has no places to wound.", "place")
        for track in self.health(who):
            return self.patched(who, track.written(track.lost + amount)), ()
        raise BadInput("This game keeps health in no one number. Set its state instead.", "amount")

    def patched(self, who: Combatant, changes: Written) -> Combatant:
        """The combatant with some values of its state replaced."""
        return in_state(who, merged(state_of(who), changes))

    def fit(self, old: Combatant, fresh: Combatant, state: Written) -> Written:
        """The `state` that a combatant keeps when its sheet changes from `old`'s to `fresh`'s, less
        whatever the new sheet has no part for.
        """
        return state

    def in_hand(self, who: Combatant) -> str:
        """The weapon that one who is in the fight is seen to hold."""
        return who.fighter.attack(who.state).weapon

    def renamed(self, old: Any, new: Any) -> Any:
        """A weapon under a new name, with what the old name gave it; or None if it is another."""
        return new

    def why_not(self, attacker: Combatant, orders: Any) -> dict[str, str]:
        """For each of these orders that it can't obey, the reason in a few words."""
        named = attacker.fighter.weapon_named(orders.weapon)
        spent = any(track.path[1] == named and not track.value for track in uses(attacker))
        return {"weapon": "it has no uses left"} if spent else {}

    def orders(self, attacker: Combatant, defender: Combatant) -> Wording:
        """The defaults and options of the orders for an attack between these two."""
        return {}

    def maneuver_orders(self, maneuver: str) -> Wording:
        """What differs in the orders for a maneuver. `maneuver.NAME` words its key and hint."""
        return {}

    def own_part(self, aim: Any) -> Any:
        """The same aim without the attacker's numbers.

        A seat without advice sees the DCs against this, and sees none if it is None.
        """
        return None

    def combinations(self, attack: AnyAttack, defender: Combatant) -> int:
        """About how many ways the rolls of an attack can read, so that the table can refuse a huge
        one.
        """
        return 0


@cache
def support_for(game: Game) -> TableSupport:
    support: TableSupport = (resolve_name(game.table) if game.table else TableSupport)()
    return support


def uses(who: Combatant) -> list[Track]:
    """A track for each of its weapons that has only so many uses."""
    counts = who.fighter.uses_left(who.state).items()
    return [Track((USES, weapon), f"{weapon} uses", *count) for weapon, count in counts]


def merged(state: Written, changes: Written) -> Written:
    """Within a group, such as wounds, the values that aren't named stay."""
    found = state | changes
    for field, given in changes.items():
        if isinstance(given, dict):
            named = set(map(keyword, given))
            kept = {k: v for k, v in state.get(field, {}).items() if keyword(k) not in named}
            found[field] = kept | given
    return found


def shown_own(own: OwnCondition, bearer: str, told: bool = False) -> Condition:
    """The players aren't `told` on whose turn the rounds are counted: that one may be hidden."""
    if own.until:
        turn = plain(own.until).replace("this turn", "turn")
        ends = f"as {own.whose or bearer}’s {turn}"
    elif own.rounds:
        point = f"{own.whose}’s turn starts" if own.whose else f"{bearer}’s turn ends"
        ends = f"in {counted(own.rounds, 'round')}" + f", as {point}" * (not told)
    else:
        ends = FOR_GOOD
    return Condition(own.name, own.note, ends, hidden=own.hidden)


def listed(ruled: Iterable[Condition], own: Iterable[Condition]) -> tuple[Condition, ...]:
    """The game's conditions and then the others. One of the game's shows its own time and note."""
    found, others = {each.name: each for each in ruled}, []
    for each in own:
        if rule := None if each.hidden else found.get(keyword(each.name)):
            does = "; ".join(filter(None, (rule.does, each.does)))
            ends = rule.ends if each.ends == FOR_GOOD else each.ends
            found[rule.name] = rule._replace(does=does, ends=ends)
        else:
            others.append(each)
    return (*found.values(), *others)


def label(field: str) -> str:
    """A field's name as people say it."""
    words = {"dc": "DC", "hp": "hit points", "max": "most", "crit": "critical"}
    return " ".join(words.get(word, word) for word in field.split("_"))


def said(value: object) -> str:
    """A house rule's value as people say it."""
    return ("yes" if value else "no") if isinstance(value, bool) else plain(shown(value))


def looks(left: int, full: int) -> str:
    return "unhurt" if left == full else "hurt" if 2 * left > full else "badly hurt"


def tags(who: Combatant) -> tuple[str, ...]:
    """The switches of its state that are on."""
    return tuple(plain(field) for field, value in state_of(who).items() if value is True)


def _ending(relation: Relation) -> str:
    fallen = "out or helpless" if relation.needs_able else "out"
    gone = "the two are apart" if relation.needs_same_place else "either has fled"
    return f"when its {relation.other} is {fallen}, or {gone}"
