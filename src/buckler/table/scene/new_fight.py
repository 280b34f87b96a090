"""Where a fight comes from: an encounter, an uploaded file, or the survivors of another."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import PurePath

from buckler import limits
from buckler.core import layout, machine
from buckler.core.combatant import Combatant
from buckler.core.encounter import USUAL_PARTY, Encounter
from buckler.core.words import counted, keyword, printable
from buckler.errors import BadInput, under
from buckler.files.disk import Say, silent
from buckler.table.combatants import in_state
from buckler.table.scene import Member, Scene, references
from buckler.table.scene.conditions import untimed
from buckler.table.scene.identity import identity_from, next_of

UNTITLED = "New fight"


def title_for(file: str) -> str:
    words = " ".join(printable(PurePath(file).stem).replace("_", " ").split())
    return (words[:1].upper() + words[1:])[: limits.NAME_LENGTH] or UNTITLED


def untitled(taken: Collection[str]) -> str:
    titles = chain([UNTITLED], (f"{UNTITLED} {number}" for number in count(2)))
    return next(title for title in titles if title not in taken)


def from_encounter(title: str, encounter: Encounter) -> Scene:
    party = USUAL_PARTY if encounter.party_sides is None else encounter.party_sides
    empty = Encounter(encounter.game, encounter.rules, (), places=encounter.places)
    scene = Scene(title, empty, party=party)
    for who in encounter.combatants:
        scene = scene.joined_by(who)
    scene = scene.at(replace(encounter, combatants=scene.encounter.combatants))
    scene = replace(scene, typed=encounter.typed, ask=encounter.ask, together=encounter.together)
    with under("turn", "attack", "typed"):
        _check_typed(scene)
    return references.followed(replace(scene, members=()), scene)


def _check_typed(scene: Scene) -> None:
    """Real dice that don't fit their attack would leave it impossible to roll."""
    asked = machine.decision(scene.encounter) if scene.typed else None
    if isinstance(asked, machine.ChooseDefense):
        raise BadInput("Dice come after the defense.")
    if isinstance(asked, machine.RollDice):
        rolls = asked.option.chance.rolls
        if len(rolls) != len(scene.typed):
            raise BadInput(f"Give {counted(len(rolls), 'list')} of faces, empty if still to roll.")
        for roll, faces in zip(rolls, scene.typed, strict=True):
            if faces:
                roll.fell(faces)


def survivors(scene: Scene) -> list[Member]:
    """Those who go on unless told otherwise: the players' side, or else everyone, still up."""
    standing = [member for member in scene.members if not member.who.is_out]
    return [member for member in standing if member.who.side in scene.own_sides] or standing


def sequel(
    title: str,
    old: Scene,
    carried: Sequence[Member],
    ahead: Encounter | None,
    say: Say = silent,
    example: bool = False,
) -> Scene:
    """A new fight for some of an old one, as hurt as they are, and those who are `ahead`."""
    game = old.encounter.game
    ahead = ahead or Encounter.build(game, [])
    if ahead.game is not game:
        raise BadInput(f"Survivors of {game.title} can't join a fight in {ahead.game.title}.")
    given = ahead.rules.model_dump(mode="json", exclude_unset=True)
    rules = game.rules.read(old.encounter.rules.written() | given)
    party = old.party if old.party == USUAL_PARTY else tuple(old.own_sides)
    empty = Encounter(game, rules, (), places=ahead.places)
    scene = Scene(title, empty, party=party, together=old.together)
    for member in carried:
        scene = _carry(scene, old, member)

    ours = old.own_sides or scene.encounter.sides
    home = next((side for side in scene.encounter.sides if side in ours), None)
    heroes = _heroes(ahead, home, example) if home else []
    known = {(keyword(member.name), keyword(member.who.side)): member for member in old.members}
    taken = [who.name for who in ahead.combatants]
    newcomers, renames = [], {}
    for who in ahead.combatants:
        side = home if home and who.side in heroes else who.side
        same = old.with_identity(identity_from(who.sheet.table_id)) if who.sheet.table_id else None
        same = same or known.get((keyword(who.name), keyword(side)))
        if same and scene.with_identity(same.identity):
            say(f"{who.name} is listed too, and comes as the last fight left it.")
        elif example and who.side in heroes:
            say(f"The example’s {who.name} makes way for the survivors.")
        elif same and same.who.side in ours and not example:
            say(f"{who.name} is listed, and so comes too, as the last fight left it.")
            scene = _carry(scene, old, same)
        else:
            name = who.name
            if keyword(name) in map(keyword, scene.names_taken()):
                name = next_of(who.sheet.copy_of or who.sheet.name, [*taken, *scene.names_taken()])
                say(f"{who.name} of {who.side} is called {name}, since a survivor has that name.")
            if side != who.side:
                say(f"{name} of {who.side} joins the survivors’ side, {side}.")
            scene = scene.joined_by(_afresh(who) if ahead.round else who, name=name, side=side)
            newcomers.append(scene.members[-1])
            renames[who.name] = name
    scene = scene.with_members(*(references.renamed(scene, each, renames) for each in newcomers))
    taken_over = dict.fromkeys(heroes, home) if home else {}
    scene = scene.at(_teamed(scene.encounter, old, carried, ahead, taken_over))
    # Whoever made way holds nobody, and has no turns to count.
    scene = references.followed(scene, scene.at(machine.settle(scene.encounter)[0]))
    if ahead.party_sides is None:
        return scene
    return replace(scene, party=(*old.own_sides, *(() if home else ahead.party_sides)))


def _teamed(
    now: Encounter, old: Scene, carried: Sequence[Member], ahead: Encounter, renamed: dict[str, str]
) -> Encounter:
    """With the teams of the fight `ahead`. The `carried` stay as friendly as they were."""
    sides = dict.fromkeys(member.who.side for member in carried)
    friends = [side for side in sides if old.are_allied(side, old.home_side)]
    fighting = set(map(keyword, (*friends, *renamed, *ahead.scored_sides)))
    idle = (*ahead.bystanders, *(side for side in sides if old.encounter.team_of(side) is None))
    apart = [side for side in idle if keyword(side) not in fighting]
    now = layout.with_teams(now, [friends] * (len(friends) > 1), apart)
    for team in ahead.teams:
        if len(allies := tuple(renamed.get(side, side) for side in team)) > 1:
            now = layout.with_teams_of(now, replace(now, allies=(allies,)))
    return now


def _afresh(who: Combatant) -> Combatant:
    """Without what it was given in the fight that its file was taken from."""
    unset = {"initiative_total": None, "public_number": None}
    return replace(who, sheet=who.sheet.model_copy(update=unset))


def _heroes(ahead: Encounter, home: str, example: bool) -> Sequence[str]:
    """The sides of an encounter that stand for the survivors' own. An example lists it first."""
    sides = ahead.sides if ahead.party_sides is None else ahead.party_sides
    alike = [side for side in sides if keyword(side) == keyword(home)]
    usual = [side for side in sides if keyword(side) in USUAL_PARTY]
    if ahead.party_sides is not None:
        return alike or usual or sides
    return alike or (sides[:1] if example else usual)


def _carry(scene: Scene, old: Scene, member: Member) -> Scene:
    member, support, sheet = untimed(member), old.support, member.stored["sheet"]
    fresh = old.fresh({k: v for k, v in sheet.items() if k not in support.terrain})
    rested = in_state(fresh, support.lasting_state(member.who))
    scene = scene.joined_by(rested, member.id in old.hidden, member.overflow, member.identity)
    carried = replace(scene.members[-1], copy_of=member.copy_of)
    carried = replace(carried, own_conditions=member.own_conditions, saved=member.saved)
    scene = scene.with_members(carried).masking(carried, old.masks.get(member.id))
    return scene.knowing(carried, old.known[member.id][-1]) if member.id in old.known else scene
