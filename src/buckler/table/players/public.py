"""The players' view. It is built from what they may know, so a page has nothing else to leak."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import cycle, islice

from pydantic import BaseModel, Field

from buckler.core.position import Position
from buckler.core.sheet import OwnCondition
from buckler.core.words import keyword
from buckler.table.log import Entry, Kind, Line
from buckler.table.players import secret_names
from buckler.table.players.faces import NO_FACE, Cast, as_it_seems, cast_of, told
from buckler.table.players.strip import Place, Token, relations_in_words, strip
from buckler.table.scene import Member, Scene, victory
from buckler.table.support import Condition, Glance, listed, shown_own, uses

_ENTRIES = 30
_BYSTANDER, _ALLY = 3, 4


class Figure(BaseModel, frozen=True):
    """One combatant, as the players see it."""

    name: str = Field(description="The name that they know it by.")
    side: str = Field(description="The side that it seems to be on.")
    hue: int = Field(description="The number of that side's color. Their own side has 0.")
    current: bool = Field(description="Whether it seems to have the turn.")
    status: str = Field(description="`out`, `fled`, or nothing.")
    glance: Glance = Field(description="How it stands. Only their own side has any numbers here.")


class Detail(BaseModel, frozen=True):
    """One detail of something that the players saw."""

    text: str = Field(description="The detail, in words.")
    rule: str = Field(description="The number of the rule behind it, or nothing.")
    dice: tuple[int, ...] = Field(description="If it is a roll, the number of faces on each die.")
    faces: tuple[int, ...] = Field(description="If it is a roll, what each die showed.")


class News(BaseModel, frozen=True):
    """One thing that the players saw happen."""

    kind: Kind = Field(description="What kind of thing it was.")
    text: str = Field(description="What happened, in words.")
    lines: tuple[Detail, ...] = Field(description="The details that they may know.")


class View(BaseModel):
    """A fight, with only what the players may know."""

    system: str = Field(description="Its game.")
    round: int = Field(description="Its round. Until it starts this is 0, and the rest is empty.")
    verdict: str | None = Field(default=None, description="How it ended, in words, if it has.")
    combatants: list[Figure] = Field(default=[], description="Those in view, in turn order.")
    places: list[Place] = Field(
        default=[], description="The places in the order of their line, if the fight has any."
    )
    log: list[News] = Field(default=[], description="The latest that they saw, newest first.")


def hues(scene: Scene, members: Sequence[Member]) -> dict[str, int]:
    """A color's number for each side among these. The players' is 0."""
    return _hues(scene.encounter, scene.party_sides, (member.who.side for member in members))


def _hues(now: Position, own: Sequence[str], sides: Iterable[str]) -> dict[str, int]:
    """The players' allies and the bystanders each have a color that no enemy then has."""
    others = dict.fromkeys(side for side in sides if side not in own)
    ours = {keyword(side) for team in now.teams if set(team) & set(own) for side in team}
    apart = set(map(keyword, now.bystanders))
    friends = {side: _ALLY for side in others if keyword(side) in ours}
    friends |= {side: _BYSTANDER for side in others if keyword(side) in apart}
    free = cycle(hue for hue in (1, 2, 3, 4) if hue not in friends.values())
    return dict.fromkeys(own, 0) | {side: friends.get(side) or next(free) for side in others}


def view(
    scene: Scene,
    newest_first: Iterable[Entry],
    held: Collection[int] = (),
    seated: Collection[int] = (),
    most: int | None = _ENTRIES,
) -> View:
    """Nothing is shown until the fight starts, which leaves time to hide whoever lies in wait.

    A seat also knows those whom it has `held`, whatever their side, and even while they are hidden.
    The `seated` are all whose turns are played from a phone.
    """
    now, cast = scene.encounter, cast_of(scene, held)
    if not now.round:
        return View(system=now.game.name, round=0)
    seen = [member for member in scene.in_order if member.id in cast]
    own = {member.id for member in seen if member.who.side in scene.party_sides}.union(held)
    hue = _hues(now, scene.party_sides, (cast[m.id].side for m in scene.members if m.id in cast))
    current = _seeming_turn(scene, seen, seated)
    figures = [
        Figure(
            name=cast[member.id].name,
            side=cast[member.id].side,
            hue=hue[cast[member.id].side],
            current=member is current,
            status=member.status,
            glance=_glance(scene, member, cast, member.id in own, member.id in held),
        )
        for member in seen
    ]
    # The details of the log name a combatant's weapons as its sheet does.
    detailed = own.difference(scene.masks).union(held)
    return View(
        system=now.game.name,
        round=now.round,
        verdict=_verdict(scene, seen, cast),
        combatants=figures,
        places=places(scene, dict(zip(seen, figures, strict=True)), as_it_seems(scene, held)),
        log=list(islice(_news(scene, newest_first, cast, detailed, set(held)), most)),
    )


def places(scene: Scene, figures: Mapping[Member, Figure], now: Position) -> list[Place]:
    """The strip with a token for each of these figures, who stand as they do `now`."""
    if not scene.encounter.places:
        return []
    tokens = {
        index: Token(
            name=figure.name,
            hue=figure.hue,
            current=figure.current,
            status=figure.status,
            relations=relations_in_words(figure.glance.conditions),
        )
        for index, member in enumerate(scene.members)
        if (figure := figures.get(member))
    }
    return strip(now, tokens)


def differs_for(scene: Scene, held: Collection[int], entries: Iterable[Entry]) -> bool:
    """Whether a seat may see more than any watcher does, given the entries that those read."""
    open_ = {m.id for m in scene.members if m.who.side in scene.party_sides} - scene.hidden
    own = set(held)
    return not own <= open_.difference(scene.masks) or any(
        (entry.unseen or not scene.hidden.isdisjoint(entry.who))
        and not own.isdisjoint((*entry.known_to, *entry.unseen))
        for entry in entries
    )


def _verdict(scene: Scene, seen: Sequence[Member], cast: Cast) -> str | None:
    if not scene.verdict or not scene.encounter.winner:
        return scene.verdict
    sides = scene.encounter.winners
    winners = sorted(
        (m for m in seen if m.who.side in sides), key=lambda m: sides.index(m.who.side)
    )
    standing = [cast[member.id] for member in winners if not member.status]
    if all(face.masked for face in standing):
        return victory([standing[0].side]) if standing else None
    return victory(dict.fromkeys(cast[m.id].side for m in winners if not cast[m.id].masked))


def _glance(scene: Scene, member: Member, cast: Cast, own: bool, held: bool) -> Glance:
    glance = member.glance if own else Glance(None, (), (), member.glance.tags, member.glance.looks)
    if cast[member.id].masked and not held:
        weapons = {*member.who.fighter.weapon_names, *(each.label for each in uses(member.who))}
        gauges = tuple(gauge for gauge in glance.gauges if gauge.label not in weapons)
        glance = glance._replace(gauges=gauges, tags=member.support.outward(member.who))
    ruled = (
        each._replace(by=cast.get(scene[each.by].id, NO_FACE).name) if each.by else each
        for each in member.support.suffered(member.who)
    )
    open_ = (_own(scene, member, each, cast) for each in member.own_conditions if not each.hidden)
    return glance._replace(conditions=listed(ruled, open_))


def _own(scene: Scene, bearer: Member, own: OwnCondition, cast: Cast) -> Condition:
    whose = cast.get((scene[own.whose] if own.whose else bearer).id)
    # A hidden one's turn is due within the round, which is all that the players are told.
    timing = {"whose": whose.name} if whose else {"until": None, "rounds": own.rounds or 1}
    return shown_own(own.model_copy(update=timing), cast[bearer.id].name, told=True)


def _seeming_turn(scene: Scene, seen: list[Member], seated: Collection[int]) -> Member | None:
    """A gap in the turns would give a hidden combatant away, so the mark is on a neighbor.

    It stays with the last to act. But a seat knows that its turn is over, so from one it moves on.
    """
    if not scene.current or scene.verdict:
        return None
    if scene.current in seen:
        return scene.current
    acted = [scene.members[n] for n in scene.encounter.acted]
    teams = scene.encounter.scored_sides
    able = [member for member in seen if not member.status and member.who.side in teams]
    last = next((member for member in reversed(able) if member in acted), None)
    if last and last.id not in seated:
        return last
    return next((member for member in able if member not in acted), next(iter(able), None))


def _news(
    scene: Scene, entries: Iterable[Entry], cast: Cast, detailed: set[int], held: set[int]
) -> Iterator[News]:
    for entry in entries:
        # Plain text goes out only if it names nobody.
        words = entry.words or ((entry.told,) if entry.told and not entry.who else ())
        if not words or secret_names.withdrawn(scene, words):
            continue
        # What the players missed as it happened stays unknown to them once its doer is shown.
        unseen = {id for id in entry.who if id not in cast or id in entry.unseen} - held
        if unseen and held.isdisjoint(entry.known_to):
            continue
        then = {id: face for id, face in cast.items() if id not in unseen} if unseen else cast
        own = detailed - unseen
        lines = (_detail(line, then) for line in entry.lines if line.about and own >= {*line.about})
        yield News(kind=entry.kind, text=told(words, then), lines=tuple(lines))


def _detail(line: Line, cast: Cast) -> Detail:
    text = told(line.words, cast) if line.words else line.text
    return Detail(text=text, rule=line.rule, dice=line.dice, faces=line.faces)
