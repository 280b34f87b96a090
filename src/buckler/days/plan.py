"""A day's fights, each with the party in it."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from typing import NamedTuple

from buckler import limits
from buckler.core import layout
from buckler.core.combatant import Combatant
from buckler.core.encounter import USUAL_PARTY, Encounter
from buckler.core.words import choose, keyword, listed, printable
from buckler.errors import BadInput, Problems, under
from buckler.files.disk import Say
from buckler.files.encounters import Rules, build, is_example, located, naming
from buckler.files.reading import read_part, say_moved, say_unused
from buckler.table.actions.from_library import with_party
from buckler.table.library import drafts
from buckler.table.library.saved import Saved
from buckler.table.scene.new_fight import from_encounter, title_for
from buckler.table.support import support_for

EVERYTHING = "all"
"""As a word of a rest, all that a rest at the table restores by default."""


class Ahead(NamedTuple):
    """A fight that the party is yet to join."""

    title: str
    encounter: Encounter
    example: bool = False
    """An example's heroes make way for the party."""

    @classmethod
    def read(
        cls, path: str | os.PathLike[str], system: str | None, rules: Rules, say: Say
    ) -> "Ahead":
        name = os.fspath(path)
        return cls(title_for(name), read_part(name, system, rules, say), is_example(name))


@dataclass(frozen=True)
class Plan:
    side: str
    members: tuple[str, ...]
    """The names of those who go from fight to fight."""
    titles: tuple[str, ...]
    fights: tuple[Encounter, ...]
    rest: tuple[str, ...]
    """What is restored between fights."""

    def playing_best(self, sides: Collection[str]) -> "Plan":
        """A side needn't be in every fight."""
        known = [self.side, *(side for fight in self.fights for side in fight.sides), "all"]
        wanted = {keyword(choose(side, dict.fromkeys(known), "side")) for side in sides}

        def changed(fight: Encounter) -> Encounter:
            chosen = [side for side in (*fight.sides, "all") if keyword(side) in wanted]
            if keyword(self.side) in wanted:  # it may go by another name in this fight
                chosen.append(fight[self.members[0]].side)
            return fight.playing_best(*chosen) if chosen else fight

        return replace(self, fights=tuple(map(changed, self.fights)))


def plan(
    fights: Sequence[Ahead], party: Encounter | Saved, rest: Collection[str], say: Say
) -> Plan:
    """A saved party joins a fight as it does at the table, and any other as `--with` has it."""
    if not 0 < len(fights) <= limits.DAY_FIGHTS:
        raise BadInput(f"A day has from 1 to {limits.DAY_FIGHTS} fights, not {len(fights):,}.")
    casts = [ahead.encounter for ahead in fights]
    casts += [party] if isinstance(party, Encounter) else []
    known = {name for cast in casts for name in _names(cast)}
    party = party if isinstance(party, Saved) else party_in(party, say)
    saved = party if isinstance(party, Saved) else as_saved(party)
    members = tuple(member.name for member in saved.members.values() if not member.who.is_out)
    joined, problems, say = [], Problems(), cache(say)  # a fight may come twice
    for number, ahead in enumerate(fights):
        told = naming(printable(ahead.title), say)
        with problems.noting(), located(printable(ahead.title), {}):
            if isinstance(party, Saved):
                scene = with_party(ahead.title, party, ahead.encounter, told, ahead.example)
                fight = build(scene.as_file.written(), say=told)
            else:
                fight = _with_party(ahead, _moved_on(party) if number else party, known, told)
            _check(fight, members, told)
            joined.append(fight)
    Problems(dict.fromkeys(problems)).refuse()
    with under("rest"):
        words = saved.rest_words([word for word in rest if keyword(word) != EVERYTHING])
        words += saved.rest_words(None) if EVERYTHING in map(keyword, rest) else []
    titles = tuple(ahead.title for ahead in fights)
    return Plan(saved.side, members, titles, tuple(joined), tuple(dict.fromkeys(words)))


def read_party(paths: Sequence[str], first: Encounter, say: Say) -> Encounter:
    """The combatants of these files, under the house rules of the day's first fight."""
    game, parts, problems = first.game, [], Problems()
    for path in paths:
        with problems.noting(), located(printable(path), {}):
            parts.append(read_part(path, game.name, None, say, side=USUAL_PARTY[0]))
            if parts[-1].game is not game:
                raise BadInput(f"{parts[-1].game.title} can't join a fight in {game.title}.")
    problems.refuse()
    sheets = [sheet for part in parts for sheet in part.sheets_as_listed()]
    with located(", ".join(map(printable, paths)), {}):
        party = reduce(layout.with_teams_of, parts, Encounter.build(game, sheets, first.rules))
    for path, part in zip(paths, parts, strict=True):
        say_unused(part, party, naming(printable(path), say))
    named = [side for part in parts for side in part.party_sides or ()]
    if not named and is_example(paths[0]) and not party.players_sides:
        named = list(party.sides[:1])  # an example lists its heroes first
    return party.with_party_sides(named) if named else party


def as_saved(party: Encounter) -> Saved:
    """The party as the library would keep it."""
    scene = from_encounter("", party)
    blank = drafts.blank(scene, "the party", "party", scene.members[0])
    return drafts.with_members(blank, scene, scene.members)[0]


def party_in(given: Encounter, say: Say) -> Encounter:
    """The players' side, or else the only team, with its allies. The fled come back."""
    if not given.players_sides and len(given.teams) != 1:
        raise BadInput("The party must be one side. Call it 'party', or name it in party_sides.")
    side = (given.players_sides or given.teams[0])[0]
    team = next((team for team in given.teams if side in team), (side,))
    if others := [other for other in given.sides if other not in team]:
        say(f"The party is the side {side}, without {listed(others)}.")
    ours = [who for who in given.combatants if who.side in team]
    for who in ours:
        if who.is_out:
            say(f"{who.name} stays behind: {support_for(given.game).why_out(who)}.")
    going = tuple(replace(who, fled=False) for who in ours if not who.is_out)
    if not going:
        raise BadInput("Nobody in the party can fight.")
    allies = (team,) * (len(team) > 1)
    party = Encounter(given.game, given.rules, going, allies=allies)
    return party.keeping(sorted(range(len(going)), key=lambda n: going[n].side != side))


def _moved_on(party: Encounter) -> Encounter:
    """Without the ground that it stood on. Its states are set as each day arrives."""
    behind = {*support_for(party.game).terrain, "state"}
    sheets = (who.written() for who in party.combatants)
    moved = [{k: v for k, v in sheet.items() if k not in behind} for sheet in sheets]
    return party.with_sheets(moved, party.rules)


def _names(encounter: Encounter) -> set[str]:
    return {keyword(name) for who in encounter.combatants for name in (who.name, who.sheet.name)}


def _forgetting(encounter: Encounter, names: Collection[str]) -> Encounter:
    """With tactics that name none of these as a target or a leader."""
    sheets = encounter.sheets_as_listed()
    for tactics in (sheet.get("tactics", {}) for sheet in sheets):
        if keyword(tactics.get("flee", {}).get("leader", "")) in names:
            del tactics["flee"]["leader"]
        if isinstance(targets := tactics.get("target"), list):
            tactics["target"] = [name for name in targets if keyword(name) not in names] or "focus"
    return encounter.with_sheets(sheets, encounter.rules)


def _with_party(ahead: Ahead, party: Encounter, known: set[str], say: Say) -> Encounter:
    """Tactics may name anybody who is `known` in the day, though not in this fight."""
    fight, side = ahead.encounter, party.combatants[0].side
    names = {keyword(who.name) for who in party.combatants}
    if ahead.example:
        heroes = (fight.players_sides or fight.sides)[0]
        allies = (tuple(side if each == heroes else each for each in team) for team in fight.allies)
        fight = replace(fight, allies=tuple(allies), party_sides=None)
        gone = [who for who in fight.combatants if who.side == heroes]
    else:
        beside = (who for who in fight.combatants if keyword(who.side) == keyword(side))
        gone = [who for who in beside if keyword(who.name) in names]
    fight = fight.keeping([n for n, who in enumerate(fight.combatants) if who not in gone])
    party = _on_their_ground(party, gone)
    try:
        elsewhere = known - _names(fight) - _names(party)
        joined = _forgetting(fight, elsewhere).with_others([_forgetting(party, elsewhere)])
    except BadInput as error:
        # A place in the joined list would be no place in any file.
        raise BadInput.of(p._replace(path=p.path[2:]) for p in error.problems) from None
    if gone:
        say(f"The party takes the place of its {listed(who.name for who in gone)}.")
    say_moved(party, joined, say)
    return joined


def _on_their_ground(party: Encounter, listed_here: Sequence[Combatant]) -> Encounter:
    """A fight that lists a member of the party says where it stands, and behind what."""
    ground = {*support_for(party.game).terrain, "at"}
    given = {
        keyword(who.name): {k: v for k, v in who.written().items() if k in ground}
        for who in listed_here
    }
    sheets = [who.written() | given.get(keyword(who.name), {}) for who in party.combatants]
    return party.with_sheets(sheets, party.rules)


def _check(fight: Encounter, members: Sequence[str], say: Say) -> None:
    side = fight[members[0]].side
    if fight.team_of(side) is None:
        raise BadInput(f"The party’s side, {side}, is among its bystanders.")
    if fight.over:
        raise BadInput("There is nobody in it for the party to fight.")
    others = (who for who in fight.combatants if who.side == side and who.name not in members)
    if beside := [who.name for who in others if not (who.is_out or who.fled)]:
        say(f"On the party’s side for this fight alone: {listed(beside)}.")
