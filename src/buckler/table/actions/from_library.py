"""Between a fight and the library: saving those in it, and bringing the saved in."""

from abc import abstractmethod
from dataclasses import replace
from random import Random
from typing import Annotated, Literal

from pydantic import Field

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.core.fields import Keyword, Listed, Name, Switch, between
from buckler.core.sheet import Mask
from buckler.core.words import keyword, quote
from buckler.errors import BadInput, under
from buckler.files.disk import Say
from buckler.table.actions.base import Action, logged, without_gaps
from buckler.table.actions.roster import Add, welcomed
from buckler.table.combatants import difference, in_state, state_of
from buckler.table.library import drafts
from buckler.table.library.library import Library
from buckler.table.library.saved import Character, Kind, Saved
from buckler.table.log import Entry, Line
from buckler.table.play.turns import Played
from buckler.table.scene import USUAL_PARTY, Link, Member, Scene
from buckler.table.scene.identity import new_identity, next_of
from buckler.table.scene.new_fight import from_encounter

Names = Annotated[tuple[Name, ...], Listed(limits.COMBATANTS, without_gaps)]


class LibraryAction(Action):
    """It is committed together with whatever it does to the library."""

    name: Name = Field(description="Its name in the library.")
    id: Annotated[int, between(1, limits.SEED)] | None = Field(
        default=None, description="Its id in the library, which counts for more than the name."
    )

    def _by_id(self, scene: Scene, library: Library) -> Saved | None:
        saved = library.get(self.id) if self.id else None
        if saved and (saved.deleted or saved.system != scene.encounter.game.name):
            raise BadInput(f"{saved.name} is deleted, or of another game.", "id")
        return saved

    @abstractmethod
    def apply(self, scene: Scene, random: Random, library: Library, fight: int) -> Played: ...


class Save(LibraryAction):
    """Save a party, whose wounds then carry from fight to fight, or a creature to make more of."""

    do: Literal["save"]
    kind: Annotated[Kind, Keyword] = Field(default="party", description="What to save.")
    who: Names | None = Field(
        default=None, description="Whom to save. By default it is the players' side."
    )
    over: Switch = Field(
        default=False,
        description="True saves into the party, or over the creature, that has this name already.",
    )

    def apply(self, scene: Scene, random: Random, library: Library, fight: int) -> Played:
        with under("who"):
            named = list(dict.fromkeys(scene[name] for name in self.who or ()))
        home = [member for member in scene.members if member.who.side == scene.home_side]
        members = home if self.who is None else named
        if not members or (self.kind == "creature" and len(members) > 1):
            raise BadInput("Name the members of a party, or one creature.", "who")
        known = library.all(scene.encounter.game.name)
        namesakes = (each for each in known if keyword(each.name) == keyword(self.name))
        old = self._by_id(scene, library) or next(namesakes, None)
        if old and not (self.over and old.kind == self.kind):
            raise BadInput(f"The library already has {quote(old.name)}, a {old.kind}.", "name")
        numbers: list[int] = []
        if self.kind == "party":
            party = old or drafts.blank(scene, self.name, "party", members[0])
            draft, numbers = drafts.with_members(party, scene, members)
        else:
            draft = drafts.creature(scene, members[0], old.name if old else self.name)
            draft = replace(draft, id=old.id, revision=old.revision) if old else draft
        rules, why = scene.encounter.rules.written(), f"Saved from {scene.title}"
        saved = library.save(replace(draft, rules=rules, why=why), fight)
        links = (Link(saved.id, number, saved.revision) for number in numbers)
        linked = (replace(member, saved=link) for member, link in zip(members, links, strict=False))
        text = f"Saved in the library as {saved.name}: {', '.join(m.name for m in members)}"
        return logged(scene.with_members(*linked), text)


class Bring(LibraryAction):
    """Add a saved party or creature. Those of a party who are here become as they are saved."""

    do: Literal["bring"]
    who: Names | None = Field(
        default=None,
        description="Which members of a party to add. By default it is all who aren't out.",
    )
    side: Name | None = Field(
        default=None, description="The side that they join. By default it is their own."
    )
    count: Annotated[int, between(1, limits.COMBATANTS)] = Field(
        default=1, description="How many of a creature to add."
    )
    instead: Switch = Field(
        default=False, description="True removes the others who are on the party's side."
    )
    trial: Switch = Field(
        default=False, description="True adds a copy of the party, whose wounds aren't saved."
    )
    hidden: Switch = Field(default=False, description="Whether they are hidden from the players.")

    def apply(self, scene: Scene, random: Random, library: Library, fight: int) -> Played:
        with under("name"):
            saved = self._by_id(scene, library) or library.find(
                self.name, scene.encounter.game.name
            )
        if saved.kind == "party":
            return self.party(scene, random, saved)
        foes = [side for side in scene.encounter.sides if side not in scene.party_sides]
        foes = [side for side in foes if side in scene.foes or not scene.party_sides]
        usual = saved.side if saved.side in foes or not scene.party_sides or not foes else foes[-1]
        (creature,) = saved.characters.values()
        more: dict[str, object] = {
            "copy_of": creature.name,
            "side": self.side or usual,
            "count": self.count,
        }
        more |= {"mask": creature.mask}
        return Add(do="add", sheet=creature.sheet | more, hidden=self.hidden).apply(scene, random)

    def party(self, scene: Scene, random: Random, saved: Saved) -> Played:
        if self.count > 1:
            raise BadInput("A party comes just once.", "count")
        here = {n: member for member in scene.members if (n := saved.number_of(member))}
        sides = [*(member.who.side for member in here.values()), *scene.party_sides]
        if self.instead and scene.members:
            sides.append(scene.home_side)
        side, told = self.side or next(iter(sides), saved.side), list[str]()
        numbers = list(saved.characters) if self.who is None else saved.numbers(self.who)
        for number in list(numbers):
            member = saved.members[number]
            if self.who is None and number not in here and member.who.is_out:
                numbers.remove(number)
                told.append(f"{member.name} stays behind: {member.support.why_out(member.who)}.")
        if not numbers:
            how = ""
            if saved.dead or saved.maiming in saved.restorable:
                how = f", and tick the dead or {saved.called(saved.maiming)} to bring those back"
            raise BadInput(f"Nobody in {saved.name} can fight. Rest them first{how}.")
        first = not scene.encounter.round and not here
        mine = [here[number] for number in numbers if number in here]
        scene = self._room_made(scene, saved, numbers, mine, side, told)
        game, rules, known = scene.encounter.game, scene.encounter.rules, len(scene.members)
        for number in numbers:
            link = None if self.trial else Link(saved.id, number, saved.revision)
            character = saved.characters[number]
            if old := here.get(number):
                new = old if Character.of(old) == character else _as_saved(scene, old, character)
                told += [f"{new.name}: {text}." for text in [difference(old.who, new.who)] if text]
                joined = replace(new, saved=link)
            else:
                new = character.member(game, rules, side)
                identity = new_identity() if self.trial else new.identity
                at = scene.place_for(side) if scene.encounter.round else character.at
                scene = scene.joined_by(
                    replace(new.who, at=at), self.hidden, new.overflow, identity
                )
                joined = replace(scene.members[-1], saved=link, copy_of=new.copy_of)
            scene = scene.with_members(joined)
            scene = scene.masking(joined, Mask.read(character.mask)) if character.mask else scene
        if saved.seen and scene.party == USUAL_PARTY and not scene.party_sides:
            scene = replace(scene, party=(side,))
        scene, entries = welcomed(scene, known, random)
        if first:  # the players are listed first, and so win ties for initiative
            scene = scene.keeping([*range(known, len(scene.members)), *range(known)])
        does = "come on trial" if self.trial else "join" if entries else "are brought up to date"
        lines = tuple(Line(text=text) for text in told)
        return Played(scene, (Entry(text=f"{saved.name} {does}", lines=lines), *entries))

    def _room_made(
        self,
        scene: Scene,
        saved: Saved,
        numbers: list[int],
        mine: list[Member],
        side: str,
        told: list[str],
    ) -> Scene:
        """A namesake on the party's side makes way, and any other gets a number."""
        names = [saved.characters[number].name for number in numbers]
        for other in [member for member in scene.members if member not in mine]:
            clashes = keyword(other.name) in map(keyword, names)
            ours = saved.number_of(other)
            beside = keyword(other.who.side) == keyword(side)
            if beside and ((self.instead and not ours) or (clashes and not other.saved)):
                scene = scene.keeping([n for n, m in enumerate(scene.members) if m.id != other.id])
                told.append(f"The {other.name} who was here makes way.")
            elif clashes and other.saved:
                raise BadInput(f"Another saved {other.name} is here. Rename or remove it.", "name")
            elif clashes:
                name = next_of(other.kind, [*names, *scene.names_taken()])
                sheet = other.stored["sheet"] | {"name": name}
                renamed = replace(other.refitted(scene.fresh(sheet)), copy_of=other.kind)
                scene = scene.with_members(renamed)
                told.append(f"{other.name} of {other.who.side} is now called {name}.")
        return scene


def _as_saved(scene: Scene, old: Member, character: Character) -> Member:
    """It keeps its side, its ground, and whatever else belongs to this fight alone."""
    sheet = old.stored["sheet"]
    own = {field: sheet[field] for field in (*old.support.terrain, "side", "at") if field in sheet}
    was = Character.of(old)
    damage = {key: n for key, n in old.damage.items() if key not in was.damage} | character.damage
    new = old.refitted(scene.fresh(character.sheet | own), damage=damage)
    state = {k: v for k, v in state_of(new.who).items() if k not in was.state} | character.state
    return replace(new, who=in_state(new.who, state))


def with_party(title: str, saved: Saved, ahead: Encounter | None, say: Say, example: bool) -> Scene:
    """A new fight for a party, which takes the place of an example's heroes."""
    game = saved.game
    if saved.deleted or saved.kind != "party":
        raise BadInput(f"{saved.name} is {'deleted' if saved.deleted else 'no party'}.", "party")
    ahead = ahead or Encounter.build(game, [])
    if ahead.game is not game:
        raise BadInput(f"A party of {game.title} can't join a fight in {ahead.game.title}.")
    given = ahead.rules.model_dump(mode="json", exclude_unset=True)
    scene = from_encounter(title, ahead.with_rules(saved.rules | given))
    bring = Bring(do="bring", name=saved.name, instead=example)
    scene, (entry, *_) = bring.party(scene, Random(), saved)
    for line in entry.lines:
        say(line.text)
    return scene
