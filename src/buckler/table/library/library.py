"""The parties and creatures in a store. Every change adds a version, so any can be taken back."""

import json
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import fields, replace
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Self

from buckler import limits
from buckler.core import fields as typed
from buckler.core.encounter import Encounter
from buckler.core.words import choose, keyword, quote
from buckler.errors import BadInput, under
from buckler.files.disk import Say, warn
from buckler.games import find_game
from buckler.table.combatants import spelled_out
from buckler.table.errors import NotFound, Stale
from buckler.table.library.drafts import alike, called, creature, shifted
from buckler.table.library.importing import Import
from buckler.table.library.saved import Character, Saved
from buckler.table.scene import Link, Member, Scene
from buckler.table.scene.identity import next_of
from buckler.table.storage.store import Store, usual_folder
from buckler.table.support import support_for

_VERSIONS = "SELECT id, revision, data FROM library"
_LATEST = "SELECT id, max(revision), data FROM library"
_PLAYED = "Changed in "


def _of(field: str) -> str:
    return f"json_extract(data, '$.{field}')"


@lru_cache(maxsize=1_024)
def _read(id: int, revision: int, text: str) -> Saved:
    data = json.loads(text)
    characters = {each.pop("number"): Character(**each) for each in data.pop("characters")}
    with suppress(BadInput):  # a plugin may have been uninstalled
        # Fields that sheets have gained since are filled in, as they are in a fight.
        game = find_game(data["system"])
        read, left_out = (
            game.sheet.read,
            {"side", *support_for(game).terrain * (data["kind"] == "party")},
        )
        for number, each in characters.items():
            sheet = spelled_out(read(each.sheet | {"side": data["side"]}))
            kept = {field: value for field, value in sheet.items() if field not in left_out}
            characters[number] = each._replace(sheet=kept)
    return Saved(id, revision, characters=characters, **data)


class Library:
    """A table's saved parties and creatures.

    Get one with `with Library.open() as library`. A change takes the version that you chose it
    from, and is refused if that is out of date.
    """

    def __init__(self, store: Store) -> None:
        self._store = store

    @classmethod
    @contextmanager
    def open(cls, folder: str | os.PathLike[str] | None = None) -> Iterator[Self]:
        """The library of the table whose `--data` is this folder."""
        with closing(Store(Path(folder) if folder else usual_folder())) as store:
            yield cls(store)

    def all(self, system: str | None = None, deleted: bool = False) -> list[Saved]:
        """The parties, and then the creatures."""
        game = system and find_game(system).name
        latest = (_read(*row) for row in self._store.rows(f"{_LATEST} GROUP BY id"))
        found = (s for s in latest if s.deleted == deleted and game in (None, s.system))
        return sorted(found, key=lambda saved: (saved.kind != "party", keyword(saved.name)))

    def get(self, id: int) -> Saved:
        """The latest version, which may be `deleted`."""
        for row in self._store.rows(f"{_LATEST} WHERE id = ? GROUP BY id", id):
            return _read(*row)
        raise NotFound(f"The library has no number {id}.")

    def find(self, name: str, system: str | None = None) -> Saved:
        """The party or creature of this name."""
        known = self.all(system)
        name = choose(name, [saved.name for saved in known], "party or creature")
        first, *others = (saved for saved in known if keyword(saved.name) == keyword(name))
        if others:
            raise BadInput(f"More than one game has {quote(name)}. Give the system too.")
        return first

    def versions(self, id: int, most: int = -1, before: int = limits.SEED) -> list[Saved]:
        """Newest first: all of them, or the `most` that come `before` a revision."""
        query = f"{_VERSIONS} WHERE id = ? AND revision < ? ORDER BY revision DESC LIMIT ?"
        return [_read(*row) for row in self._store.rows(query, id, before, most)]

    def _names(self, system: str, but: int = 0) -> list[str]:
        query = f"SELECT {_of('name')} FROM ({_LATEST} GROUP BY id) WHERE id != ?"
        query += f" AND {_of('system')} = ? AND NOT {_of('deleted')}"
        return [name for (name,) in self._store.rows(query, but, system)]

    def put(self, saved: Saved, step: int | None = None) -> Saved:
        """Commit what follows the version that `saved` was made from. With id 0, it is new."""
        with self._store.writing():
            before = self.get(saved.id) if saved.id else None
            if before and before.revision != saved.revision:
                raise Stale(saved.name)
            named = not before or before.deleted or before.name != saved.name
            if named and keyword(saved.name) in map(keyword, self._names(saved.system, saved.id)):
                raise BadInput(f"The library already has {quote(saved.name)}.", "name")
            _check_members(saved)
            id = saved.id or self._store.rows("SELECT coalesce(max(id), 0) + 1 FROM library")[0][0]
            data = {field.name: getattr(saved, field.name) for field in fields(saved)[2:]}
            data["characters"] = [{"number": n, **c._asdict()} for n, c in saved.characters.items()]
            data["step"] = step
            data["at"] = datetime.now(UTC).isoformat(timespec="seconds")
            row = id, saved.revision + 1, json.dumps(data)
            self._store.write("INSERT INTO library VALUES (?, ?, ?)", row)
            return _read(*row)

    def rename(self, saved: Saved, name: str) -> Saved:
        """Give it another name."""
        with under("name"):
            name = typed.name(name)
        return self.put(replace(called(saved, name), why=f"Renamed from {saved.name}"))

    def rest(
        self, saved: Saved, restore: Collection[str] | None = None, who: Sequence[str] | None = None
    ) -> Saved:
        """By default it restores all that heals by itself, to all but the dead."""
        if (restore is not None and not restore) or (who is not None and not who):
            raise BadInput("Tick at least one member, and one thing to restore.")
        return self.put(saved.rested(restore, who))

    def dismiss(self, saved: Saved, who: Sequence[str]) -> Saved:
        """Take members out of a party."""
        gone = saved.numbers(who)
        kept = {n: each for n, each in saved.characters.items() if n not in gone}
        why = f"Without {', '.join(saved.characters[n].name for n in gone)}"
        return self.put(replace(saved, characters=kept, why=why))

    def delete(self, saved: Saved) -> Saved:
        """Delete it. `revert` brings it back."""
        return self.put(replace(saved, deleted=True, why="Deleted"))

    def revert(self, saved: Saved, to: int | None = None) -> Saved:
        """Bring back the version whose revision is `to`, or else the one before this."""
        earlier = self.versions(saved.id, 1, min(saved.revision, (to or saved.revision) + 1))
        old = next((old for old in earlier if to in (None, old.revision)), None)
        if not old:
            raise BadInput(f"{saved.name} has no such earlier version.", "to")
        why = f"Back to version {old.revision}"
        old = called(old, self.free_name(old.name, old.system, old.id))
        return self.put(
            replace(old, revision=saved.revision, last_number=saved.last_number, why=why)
        )

    def free_name(self, name: str, system: str, but: int = 0) -> str:
        """The name, or the name with a number if it is taken."""
        taken = self._names(system, but)
        return next_of(name, taken) if keyword(name) in map(keyword, taken) else name

    def add(
        self,
        encounter: Encounter,
        name: str,
        party: str | None = None,
        *,
        keep_both: bool = False,
        say: Say = warn,
    ) -> list[Saved]:
        """Import the side `party` as a party of this name, and each other kind as a creature.

        By default that side is the players', if there is one. What the library has already gets
        a new version, unless told to `keep_both`. `say` is told what was guessed or left out.
        """
        with under("name"):
            name = typed.name(name)
        with self._store.writing():
            return Import(self, say, keep_both).of(encounter, name, party)

    def save(self, draft: Saved, fight: int) -> Saved:
        """Commit a version that a fight's next step makes, and that its undo takes back."""
        return self.put(replace(draft, fight=fight), self._store.head(fight).revision + 1)

    def travelled(self, fight: int, step: int, back: bool) -> list[str]:
        """Undo or redo the `save` at this revision of a fight. It gives what it couldn't change."""
        query = f"{_VERSIONS} WHERE {_of('fight')} = ? AND {_of('step')} = ?"
        made = next((_read(*row) for row in self._store.rows(query, fight, step)), None)
        if not made:
            return ["The library is as it was. To change it, go back to a version there."]
        latest, before = self.get(made.id), self.versions(made.id, 1, before=made.revision)
        why = f"{'Undone' if back else 'Redone'}: {made.why}"
        if not before:
            if back and not alike(latest, made):
                return [f"{latest.name} stays in the library, since it has changed there."]
            if latest.deleted != back:
                name = latest.name if back else self.free_name(latest.name, made.system, made.id)
                self.put(replace(called(latest, name), deleted=back, why=why))
            return []
        new, changed = shifted(latest, *((made, *before) if back else (*before, made)))
        if not new.characters:
            return [f"{latest.name} stays as it is in the library, since it has changed there."]
        if not latest.deleted:
            self.put(replace(new, why=why))
        return [f"{name} stays as it is in the library, having changed there." for name in changed]

    def linked(self, scene: Scene, say: Say) -> Scene:
        """A new fight, where each who is a saved party's member is known for that again."""
        loose = [member for member in scene.members if not member.saved]
        query = f"{_LATEST} GROUP BY id HAVING {_of('kind')} = 'party' AND {_of('system')} = ?"
        latest = (_read(*row) for row in self._store.rows(query, scene.encounter.game.name))
        parties = [saved for saved in latest if not saved.deleted]
        # One who was saved in two parties is of the one that has more of those here.
        parties.sort(key=lambda s: (sum(bool(s.number_of(m)) for m in loose), s.at, s.id))
        for saved in reversed(parties):
            numbers = {member: n for member in loose if (n := saved.number_of(member))}
            for member, number in numbers.items():
                loose.remove(member)
                link = Link(saved.id, number, saved.revision)
                scene = scene.with_members(replace(member, saved=link))
            if numbers:
                names = ", ".join(member.name for member in numbers)
                say(f"Of the saved party {saved.name}, whose wounds carry: {names}.")
        return scene

    def follow(self, fight: int, before: Scene, after: Scene) -> None:
        """Pass on what one step of a fight did to those who were just as the library has them.

        So undo takes wounds back, and no fight overwrites a rest or another fight's wounds.
        """
        was = {member.saved: member for member in before.members if member.saved}
        changes: dict[int, dict[int, tuple[Character, Character]]] = {}
        for member in after.members:
            old = was.get(member.saved) if member.saved else None
            remasked = before.masks.get(member.id) != after.masks.get(member.id)
            if member.saved and old and (old is not member or remasked):
                step = Character.of(old), Character.of(member).masked_as(member, after)
                if step[0] != step[1] or remasked:
                    changes.setdefault(member.saved.party, {})[member.saved.number] = step
        for party, steps in changes.items():
            saved = self.get(party)
            names = {keyword(each.name): n for n, each in saved.characters.items()}
            moved = {
                n: new._replace(
                    identity=saved.characters[n].identity or new.identity, at=saved.characters[n].at
                )
                for n, (old, new) in steps.items()
                if saved.characters.get(n) == old and names.get(keyword(new.name), n) == n
            }
            if moved and not saved.deleted:
                self._played(saved, moved, fight, after)

    def _played(
        self, saved: Saved, moved: Mapping[int, Character], fight: int, scene: Scene
    ) -> None:
        characters, rules = saved.characters | dict(moved), scene.encounter.rules.written()
        why = _PLAYED + scene.title
        self.put(replace(saved, characters=characters, rules=rules, fight=fight, why=why))
        if saved.fight == fight and saved.why.startswith(_PLAYED):
            # One version for each spell of play: the fight's own log has the steps.
            query = "DELETE FROM library WHERE id = ? AND revision = ?"
            self._store.write(query, (saved.id, saved.revision))

    def carried(self, scene: Scene) -> dict[Member, Saved]:
        """Those in a fight who belong to a saved party, each with that party."""
        linked = [(member.saved, member) for member in scene.members if member.saved]
        parties = {id: self.get(id) for id in {link.party for link, _ in linked}}
        return {
            member: saved
            for link, member in linked
            if not (saved := parties[link.party]).deleted and link.number in saved.characters
        }

    def behind(self, scene: Scene) -> list[tuple[Saved, list[Member]]]:
        """By party, those in a fight who are not as the library has them, and so don't carry.

        A finished fight is left in peace once its wounds have carried.
        """
        found: dict[int, tuple[Saved, list[Member]]] = {}
        for member, saved in self.carried(scene).items():
            number, here = (member.saved and member.saved.number) or 0, Character.of(member)
            if saved.characters[number] != here:
                past = self.versions(saved.id) if scene.verdict else ()
                if not any(old.characters.get(number) == here for old in past):
                    found.setdefault(saved.id, (saved, []))[1].append(member)
        return list(found.values())

    def unsaved(self, scene: Scene) -> dict[str, tuple[Member, bool]]:
        """Each kind of foe that isn't saved as it is here, and whether its name is taken."""
        known = {keyword(saved.name): saved for saved in self.all(scene.encounter.game.name)}
        found: dict[str, tuple[Member, bool]] = {}
        for member in scene.members:
            kind = member.kind
            if member.who.side not in scene.party_sides and not member.saved:
                old = known.get(keyword(kind))
                if not old or not alike(old, creature(scene, member, kind)):
                    found.setdefault(kind, (member, bool(old)))
        return found


def _check_members(saved: Saved) -> None:
    names = {keyword(each.name) for each in saved.characters.values()}
    if not 0 < len(names) <= limits.COMBATANTS:
        raise BadInput(f"A party has 1 to {limits.COMBATANTS} members.", "who")
    if len(names) < len(saved.characters):
        raise BadInput(f"Two members of {saved.name} would have one name.", "who")
