"""A file's party and creatures, into the library. What is there already is brought up to date."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from buckler.core.encounter import Encounter, may_be_party
from buckler.core.words import choose, keyword, quote
from buckler.errors import under
from buckler.files.disk import Say
from buckler.table.library import drafts
from buckler.table.library.saved import Character, Saved
from buckler.table.scene import Member, Scene, new_fight
from buckler.table.scene.identity import new_identity, number_in


class Shelves(Protocol):
    """What importing needs of a `Library`."""

    def all(self, system: str) -> list[Saved]: ...
    def free_name(self, name: str, system: str) -> str: ...
    def put(self, saved: Saved) -> Saved: ...


class Import:
    """With `keep_both`, nothing is updated: a name that is taken gets a number."""

    def __init__(self, library: Shelves, say: Say, keep_both: bool) -> None:
        self._library, self._say, self._keep_both = library, say, keep_both

    def of(self, encounter: Encounter, name: str, party: str | None) -> list[Saved]:
        sides = self._players_sides(encounter, party)
        scene = replace(new_fight.from_encounter(name, encounter), party=tuple(sides))
        known = self._library.all(encounter.game.name)
        ours = [member for member in scene.members if member.who.side in sides]
        others = [member for member in scene.members if member not in ours]
        downloaded = {who.name for who in encounter.combatants if who.sheet.table_id}
        added = [self._party(scene, ours, downloaded, known)] if ours else []
        added += [self._creature(draft, known) for draft in _creatures(scene, others)]
        self._say_left_out(scene, others)
        return list({saved.id: saved for saved in added}.values())

    def _players_sides(self, encounter: Encounter, party: str | None) -> list[str]:
        if party:
            with under("party"):
                return [choose(party, encounter.sides, "side")]
        if encounter.players_sides or encounter.party_sides is not None:
            return encounter.players_sides
        for side in encounter.sides:
            if may_be_party(side):
                self._say(f"The side {quote(side)} was taken for the players’.")
                return [side]
        self._say("No side is called party, so all are creatures. For a party, give its side.")
        return []

    def _party(
        self, scene: Scene, ours: list[Member], downloaded: set[str], known: list[Saved]
    ) -> Saved:
        if self._keep_both:
            ours = [replace(member, identity=new_identity()) for member in ours]
        draft = drafts.with_members(
            drafts.blank(scene, scene.title, "party", ours[0]), scene, ours
        )[0]
        old = None if self._keep_both else _same_party(draft, ours, known)
        if not old:
            return self._new(draft)
        numbers = drafts.numbers_in(old, ours)
        members = [
            self._updated(member, old.members[number], member.name in downloaded)
            if number
            else member
            for member, number in zip(ours, numbers, strict=True)
        ]
        if absent := [each.name for n, each in old.characters.items() if n not in numbers]:
            self._say(f"Not in the file, and still in {old.name}: {', '.join(absent)}.")
        new = drafts.with_members(old, scene, members)[0]
        return self._update(old, replace(new, rules=draft.rules))

    def _updated(self, new: Member, old: Member, downloaded: bool) -> Member:
        """It is who it was. A list of sheets that tells of no wounds heals none."""
        if downloaded or Character.of(new).is_hurt or not Character.of(old).is_hurt:
            return replace(new, identity=old.identity)
        self._say(f"{new.name} keeps the wounds and wear that the library has.")
        return replace(old.refitted(new.who), id=new.id)

    def _creature(self, draft: Saved, known: list[Saved]) -> Saved:
        creatures = [saved for saved in known if saved.kind == "creature"]
        holder = next((s for s in known if keyword(s.name) == keyword(draft.name)), None)
        if holder and holder.kind == "creature" and not self._keep_both:
            characters = drafts.called(draft, holder.name).characters
            return self._update(holder, replace(holder, characters=characters, rules=draft.rules))
        kin = (s for s in creatures if holder and (s is holder or number_in(s.name, draft.name)))
        same = next((saved for saved in kin if drafts.alike(saved, draft)), None)
        return self._update(same, same) if same else self._new(draft)

    def _new(self, draft: Saved) -> Saved:
        name = self._library.free_name(draft.name, draft.system)
        if name != draft.name:
            self._say(f"The library has another {draft.name}, so this one is {name}.")
        return self._library.put(replace(drafts.called(draft, name), why="Imported"))

    def _update(self, old: Saved, new: Saved) -> Saved:
        # A file that has no mask for someone gives away no secret.
        masks = {n: each.mask for n, each in old.characters.items()}
        masked = {n: c._replace(mask=c.mask or masks.get(n)) for n, c in new.characters.items()}
        new = replace(new, characters=masked)
        if drafts.alike(new, old) and (old.kind == "creature" or new.rules == old.rules):
            self._say(f"{old.name} is in the library already, just as in the file.")
            return old
        self._say(f"{old.name} was in the library, and is updated. Its earlier version is kept.")
        return self._library.put(replace(new, why="Imported again"))

    def _say_left_out(self, scene: Scene, creatures: Sequence[Member]) -> None:
        def loses_some(member: Member) -> bool:
            kept = Character.of(member).member(now.game, now.rules, member.who.side)
            changed = member.stored["sheet"] | {"at": None} != kept.stored["sheet"] | {"at": None}
            return bool(changed or member.stored["state"] != kept.stored["state"])

        everyone, now = scene.members, scene.encounter
        if now.round:
            self._say("The library doesn’t keep a fight’s turn, so that was left out.")
        if now.places or now.allies or now.bystanders:
            self._say(
                "The library doesn’t keep places, allies or bystanders, so those were left out."
            )
        for what, members in {
            "hiding": [m for m in everyone if m.id in scene.hidden],
            "own conditions": [m for m in everyone if m.own_conditions],
            "rolled initiative": [m for m in everyone if m.initiative is not None],
            "a creature’s wounds and state": [m for m in creatures if m.stored["state"]],
            "cover and passing states": [
                m for m in everyone if m not in creatures and loses_some(m)
            ],
        }.items():
            if members:
                names = ", ".join(dict.fromkeys(member.kind for member in members))
                self._say(f"The library doesn’t keep {what}, so that was left out for {names}.")


def _same_party(draft: Saved, ours: list[Member], known: list[Saved]) -> Saved | None:
    """The party that has some of these very members, or this name and some of their names."""
    parties = [saved for saved in known if saved.kind == "party"]
    named = [saved for saved in parties if keyword(saved.name) == keyword(draft.name)]
    found = (
        *(saved for saved in (*named, *parties) if any(map(saved.number_of, ours))),
        *(saved for saved in named if any(drafts.numbers_in(saved, ours))),
        *(saved for saved in parties if drafts.alike(saved, draft)),
    )
    return next(iter(found), None)


def _creatures(scene: Scene, members: Sequence[Member]) -> list[Saved]:
    """One for each kind. A copy that has come to differ from the first keeps its number."""
    found: dict[str, Saved] = {}
    for member in sorted(members, key=lambda member: member.kind != member.name):
        draft = drafts.creature(scene, member, member.kind)
        if not drafts.alike(found.setdefault(keyword(member.kind), draft), draft):
            found[keyword(member.name)] = drafts.called(draft, member.name)
    order = [keyword(name) for member in members for name in (member.kind, member.name)]
    return [found[name] for name in dict.fromkeys(order) if name in found]
