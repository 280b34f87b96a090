"""An encounter: a position, to and from the plain data of a file."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from itertools import groupby
from threading import Lock
from typing import Any, Self, get_args

from cachetools import LRUCache, cached

from buckler import limits
from buckler.core import layout, machine
from buckler.core.chance import Faces
from buckler.core.combatant import Combatant
from buckler.core.fields import keyed, split
from buckler.core.fighter import AnyFighter
from buckler.core.game import Game
from buckler.core.position import Position
from buckler.core.rules import HouseRules
from buckler.core.sheet import Sheet, SheetState
from buckler.core.tactics import BEST, Targeting
from buckler.core.turn_field import (
    TurnField,
    read_attack,
    read_queue,
    read_turn,
    write_attack,
    write_queue,
    write_turn,
)
from buckler.core.words import choose, hint, keyword, quote
from buckler.errors import BadInput, Problems, under

USUAL_PARTY = ("party", "players", "heroes", "pcs")
"""What the players' side is called, unless `party_sides` says otherwise."""
_OF_THE_FIGHT = ("party_sides", "together", "places", "allies", "bystanders", "absent")
_KEPT_FIGHTERS = 24
_PLAINLY_PARTY = (*USUAL_PARTY, "pc", "player", "player_characters")
_PERHAPS_PARTY = ("adventurers", "adventurer", "adventuring_party", "characters", "hero")


def is_plainly_party(side: str) -> bool:
    """Whether a side's name can only mean the players, as "The Party" and "PC" do."""
    return keyword(side).removeprefix("the_") in _PLAINLY_PARTY


def may_be_party(side: str) -> bool:
    """Whether a side's name suits the players, though "Adventurers" may also be their rivals."""
    return is_plainly_party(side) or keyword(side).removeprefix("the_") in _PERHAPS_PARTY


@dataclass(frozen=True)
class Encounter(Position):
    """A whole fight as it stands.

    `encounter[name]` gives a combatant. It never changes, so its methods give changed copies, and
    it can be pickled.
    """

    party_sides: tuple[str, ...] | None = None
    """The sides whose numbers the players see at the table, if they have been named."""
    typed: tuple[Faces, ...] = ()
    """The real dice that a table was given for each roll of the attack under way."""
    ask: bool = False
    """Whether the table stops that attack at an open choice."""

    @property
    def players_sides(self) -> list[str]:
        """Those that `party_sides` names, or else those with a usual name. There may be none."""
        wanted = USUAL_PARTY if self.party_sides is None else set(map(keyword, self.party_sides))
        return [side for side in self.sides if keyword(side) in wanted]

    @classmethod
    def build(
        cls,
        game: Game,
        sheets: Iterable[object],
        rules: object = None,
        tactics: object = None,
        say: Callable[[str], None] | None = None,
    ) -> Self:
        """Check sheets and house rules, given as models or plain data, and set the fight up.

        `tactics` are the defaults for every sheet. With `say`, which takes remarks, the sheets are
        as people typed them, and one of the game's conditions may be among their own.
        """
        try:
            house = game.rules.read(_house_rules(game, rules))
        except BadInput as error:
            raise error.under("rules") from None
        problems, usual = Problems(), {}
        kind = type(game.sheet.model_fields["tactics"].default)
        with problems.noting("tactics"):
            usual = kind.read(tactics or {}).model_dump(exclude_unset=True)
        roster = _Roster()
        fighters: dict[str, AnyFighter] = {}
        for index, data in enumerate(sheets):
            if max(index, len(roster.combatants)) > limits.COMBATANTS:
                break
            with problems.noting("combatants", index):
                sheet = roster.read(game, data)
                if usual:
                    own = sheet.tactics.model_dump(exclude_unset=True)
                    sheet = sheet.model_copy(update={"tactics": kind.read(usual | own)})
                likeness = sheet.likeness()
                if likeness not in fighters:
                    fighters[likeness] = _fighter(game, house, likeness, sheet)
                sheet = _suffering(sheet, fighters[likeness], say) if say else sheet
                roster.enlist(sheet, fighters[likeness])
        problems.refuse()
        return cls(game, house, tuple(roster.combatants))

    def with_rules(self, changes: Mapping[str, object]) -> Self:
        """The encounter under some other house rules."""
        try:
            rules = self.rules.written() | _house_rules(self.game, changes)
        except BadInput as error:
            raise error.under("rules") from None
        return self.with_sheets(self.sheets(), rules)

    def with_sheets(
        self, sheets: Iterable[object], rules: object, check_names: bool = False
    ) -> Self:
        """Other sheets and house rules. Those who keep their names keep their turns."""
        built = self.build(self.game, sheets, rules)
        built = replace(built, **{name: getattr(self, name) for name in _OF_THE_FIGHT})
        built = layout.spelled_alike(built)
        built = built.with_names_checked() if check_names else built
        if not self.round:
            return built
        new = {who.name: who for who in built.combatants}
        kept = self.keeping([n for n, who in enumerate(self.combatants) if who.name in new])
        changed = replace(
            kept, rules=built.rules, combatants=tuple(new.pop(c.name) for c in kept.combatants)
        )
        for newcomer in new.values():
            changed = changed.joined_by(newcomer)
        return machine.settle(changed.keeping([changed.index(c.name) for c in built.combatants]))[0]

    def with_others(self, others: Iterable["Encounter"]) -> Self:
        """With the combatants of other encounters too, listed last.

        Its own house rules and places hold. A newcomer whose place it lacks is at its first.
        """
        sheets, party, joined = self.sheets_as_listed(), self.party_sides, self
        for other in others:
            if other.game is not self.game:
                raise BadInput(f"{other.game.title} can't join a fight in {self.game.title}.")
            sheets += (layout.arriving(sheet, self.places) for sheet in other.sheets_as_listed())
            joined = layout.with_teams_of(joined, other)
            party = party if other.party_sides is None else (*(party or ()), *other.party_sides)
        joined = joined.with_sheets(sheets, self.rules, check_names=True)
        return joined if party is None else joined.with_party_sides(party)

    def with_places(self, places: object, at: Mapping[str, str] | None = None) -> Self:
        """F10: with these places, or with none. `at` puts some combatants there, by name.

        Anybody else stays where it is or, if that place is gone, goes to the first.
        """
        with under("places"):
            line = layout.read_places(places)
        given = {self.index(name): choose(to, line, "place") for name, to in (at or {}).items()}
        moved = self.replacing({n: replace(self.combatants[n], at=to) for n, to in given.items()})
        sheets = [layout.arriving(sheet, line) for sheet in moved.sheets()]
        return machine.settle(replace(self, places=line).with_sheets(sheets, self.rules))[0]

    def with_teams(self, allies: object = (), bystanders: object = ()) -> Self:
        """F8: with these lists of allied sides, and these sides as bystanders."""
        changed, problems = layout.with_teams(self, allies, bystanders), Problems()
        layout.check_sides(changed, problems)
        problems.refuse()
        return machine.settle(changed)[0]

    def playing_best(self, *sides: str) -> Self:
        """F7: with `attack` and `defense` both `best` for these sides, or for "all"."""
        chosen = {choose(side, [*self.sides, "all"], "side") for side in sides}
        best = {"attack": BEST, "defense": BEST}
        sheets = [
            sheet | {"tactics": sheet.get("tactics", {}) | best}
            if chosen & {sheet["side"], "all"}
            else sheet
            for sheet in self.sheets()
        ]
        return self.with_sheets(sheets, self.rules)

    def with_names_checked(self) -> Self:
        """Refuse a sheet that names somebody or something that isn't here, such as its place."""
        places = {
            id(sheet): n
            for n, sheet in enumerate({id(c.sheet): c.sheet for c in self.combatants}.values())
        }
        names, respelled, problems = [who.name for who in self.combatants], {}, Problems()
        layout.check_sides(self, problems)
        for who in self.combatants:
            where, target = ("combatants", places[id(who.sheet)]), who.sheet.tactics.target
            with problems.noting(*where, "at"):
                layout.check_place(self, who)
            if (flee := who.sheet.tactics.flee) and flee.leader:
                with problems.noting(*where, "tactics", "flee", "leader"):
                    choose(flee.leader, names, "leader")
            for name in () if isinstance(target, str) else target:
                with problems.noting(*where, "tactics", "target"):
                    self.check_target(name)
            for n, own in enumerate(who.sheet.own_conditions):
                with problems.noting(*where, "own_conditions", n, "whose"):
                    choose(own.whose or who.name, names, "combatant")
            for relation, other in who.related.items():
                fields = [key for key, value in who.sheet.state if value == other]
                with problems.noting(*where, "state", *fields[:1]):
                    others = [name for name in names if name != who.name]
                    who = who.with_related(relation, choose(other, others, relation.other))
                    respelled[who.name] = who
        Problems(dict.fromkeys(problems)).refuse()  # the copies of a sheet share its problems
        return machine.settle(self.with_combatants(*respelled.values()))[0]

    def check_target(self, name: str) -> None:
        if not self.called(name):
            known = [*get_args(Targeting), *(who.name for who in self.combatants)]
            raise BadInput(f"Unknown target: {quote(name)}. {hint(name, known)}")

    def with_turn(self, turn: object) -> Self:
        """The fight under way in the order of listing, as a file's `turn` describes it."""
        with under("turn"):
            given = TurnField.read(turn)
            begun = read_queue(read_turn(self, given), given)
            if not (attack := given.attack):
                return machine.settle(begun)[0]
            with under("attack"):
                return replace(read_attack(begun, attack), typed=attack.typed, ask=attack.ask)

    def with_party_sides(self, sides: object) -> Self:
        """The encounter with the players on these of its sides: a list, or text with commas."""
        try:
            chosen = dict.fromkeys(choose(side, self.sides, "side") for side in split(sides))
        except BadInput as error:
            raise error.under("party_sides") from None
        return replace(self, party_sides=tuple(chosen))

    def sheets(self) -> list[dict[str, Any]]:
        """Everyone's sheet as plain data, in their present state and the order of listing."""
        sheets = self.sheets_as_listed()
        names = {keyword(who.name) for who in self.combatants} | {
            keyword(w.name) for w in self.absent
        }
        for tactics in (sheet.get("tactics", {}) for sheet in sheets):
            # Those whom its tactics name may since have been renamed or removed.
            flee = tactics.get("flee", {})
            if "leader" in flee and keyword(flee["leader"]) not in names:
                del flee["leader"]
            if isinstance(tactics.get("target"), list):
                tactics["target"] = [n for n in tactics["target"] if self.called(n)] or "focus"
        return sheets

    def sheets_as_listed(self) -> list[dict[str, Any]]:
        """`sheets`, with tactics that may name those whom another encounter is yet to bring."""
        sheets = []
        for _, alike in groupby(self.combatants, key=lambda combatant: id(combatant.sheet)):
            group = list(alike)
            sheet = group[0].sheet
            start = group[0].fighter.read_state(sheet.state)
            as_listed = [(name, start, sheet.fled, sheet.at) for name in _names(sheet)]
            if [(c.name, c.state, c.fled, c.at) for c in group] == as_listed:
                sheets.append(group[0].as_listed())
            else:
                sheets += map(self.own_sheet, group)
        return sheets

    def own_sheet(self, who: Combatant) -> dict[str, Any]:
        """One combatant's. Where a kind shares a roll, a copy of a counted sheet keeps its kind."""
        shares = self.together and who.sheet.count > 1
        return ({"copy_of": who.sheet.name} if shares else {}) | who.written()

    def written(self, attack: bool = False) -> dict[str, Any]:
        """The plain data of an encounter file, with or without an `attack` that is under way."""
        rules, turn = self.rules.written(), write_turn(self) if self.round else {}
        if attack and self.pending:
            turn["attack"] = write_attack(self, self.typed, self.ask)
        if attack:
            turn |= write_queue(self)
        return {
            "system": self.game.name,
            **({"rules": rules} if rules else {}),
            **({} if self.party_sides is None else {"party_sides": list(self.party_sides)}),
            **({"together": True} if self.together else {}),
            **layout.written(self),
            **({"turn": turn} if self.round else {}),
            "combatants": (self.keeping(self.order) if self.round else self).sheets(),
        }

    def __reduce__(self) -> tuple[Any, ...]:
        # Fighters hold caches, so other processes get the sheets and build their own.
        built = ("game", "rules", "combatants")
        rest = {f.name: getattr(self, f.name) for f in fields(self) if f.name not in built}
        return type(self).build, (self.game, self.sheets(), self.rules.written()), rest


@cached(LRUCache(_KEPT_FIGHTERS), key=lambda *given: given[:-1], lock=Lock())
def _fighter(game: Game, rules: HouseRules, likeness: str, sheet: Sheet) -> AnyFighter:
    """A fighter remembers what it has worked out, and the lab asks about many like encounters."""
    return game.fighter(sheet, rules)


def _house_rules(game: Game, rules: object) -> dict[str, Any]:
    if isinstance(rules, HouseRules):
        return rules.written()
    return keyed({} if rules is None else rules, game.rules.model_fields, "house rule")


def _names(sheet: Sheet) -> list[str]:
    if sheet.count == 1:
        return [sheet.name]
    return [f"{sheet.name} {number}" for number in range(1, sheet.count + 1)]


def _suffering(sheet: Sheet, fighter: AnyFighter, say: Callable[[str], None]) -> Sheet:
    """The sheet, with those of its own conditions that the game has rules for in its state."""
    for own in sheet.own_conditions:
        word, was = keyword(own.name), sheet.state.written()
        listed = {"conditions": [*dict.fromkeys([*was.get("conditions", ()), word])]}
        try:
            state = sheet.state.read(
                was | ({word: True} if word in SheetState.model_fields else listed)
            )
        except BadInput:
            continue
        about = f"{sheet.name}’s own condition {quote(own.name)}"
        try:
            changes = fighter.read_state(state) != fighter.read_state(sheet.state)
        except BadInput as error:
            say(f"{about} is only a label. {error.problems[0].message}")
            continue
        if changes:
            say(f"{about} is one of the game’s, and has its effect.")
            sheet = sheet.model_copy(update={"state": state})
    return sheet


class _Roster:
    def __init__(self) -> None:
        self.combatants: list[Combatant] = []
        self._names: set[str] = set()
        self._sides: dict[str, str] = {}

    def read(self, game: Game, data: object) -> Sheet:
        """A sheet that can't be read still takes its name, so that a namesake is told of too."""
        try:
            return game.sheet.read(data)
        except BadInput as error:
            problems = Problems(error.problems)
            given = {keyword(str(k)): v for k, v in data.items()} if isinstance(data, dict) else {}
            if isinstance(name := given.get("name"), str) and name and not given.get("count"):
                with problems.noting():
                    self._take([name])
            raise BadInput.of(problems) from None

    def _take(self, names: list[str]) -> None:
        for name in names:
            if keyword(name) in self._names:
                raise BadInput(f"Two combatants are called {quote(name)}.", "name")
            self._names.add(keyword(name))

    def enlist(self, sheet: Sheet, fighter: AnyFighter) -> None:
        problems = Problems()
        with problems.noting("state"):
            state = fighter.read_state(sheet.state)
        with problems.noting():
            self._take(_names(sheet))
        problems.refuse()
        # "Party." and "party" are one side, as is a word that an editor put in curly quotes.
        bare = sheet.side.rstrip(".,;:!").strip("“”„‘’")
        usual = keyword(bare) in USUAL_PARTY
        side = self._sides.setdefault(keyword(bare), bare if usual else sheet.side)
        for name in _names(sheet):
            who = Combatant(name, side, sheet, fighter, state, sheet.fled, sheet.at)
            self.combatants.append(who)
        if len(self.combatants) > limits.COMBATANTS:
            raise BadInput(f"This passes the limit of {limits.COMBATANTS} combatants.")
