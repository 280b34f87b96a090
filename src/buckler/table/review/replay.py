"""A fight to step through: a frame for each step, with the board as that step left it."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from buckler.table.log import Entry
from buckler.table.players import public
from buckler.table.players.public import Figure, News
from buckler.table.players.strip import Place
from buckler.table.review.history import Stage
from buckler.table.scene import Member, Scene


class Frame(NamedTuple):
    place: int
    """In the log."""
    round: int
    entries: Sequence[Entry | News]
    board: Sequence[int]
    """The numbers of its figures, in turn order."""
    current: int | None
    """The number of the figure who has the turn."""
    strip: int
    """The number of its strip of places, which is empty in a fight without any."""


class Replay:
    """A step changes few combatants, so the frames share what looks the same."""

    def __init__(self, system: str) -> None:
        self.system = system
        self.frames: list[Frame] = []
        self.figures: dict[Figure, int] = {}
        self.strips: dict[tuple[Place, ...], int] = {}
        self.verdict: str | None = None

    def add(
        self,
        stage: Stage,
        entries: Sequence[Entry | News],
        board: Iterable[Figure],
        places: Iterable[Place],
    ) -> None:
        numbers, current = [], None
        for figure in board:
            waiting = figure.model_copy(update={"current": False}) if figure.current else figure
            numbers.append(self.figures.setdefault(waiting, len(self.figures)))
            current = numbers[-1] if figure.current else current
        # A step that ends a round began in the one before.
        begins = bool(entries) and entries[0].kind == "round"
        ends_round = not begins and any(entry.kind == "round" for entry in entries)
        number = stage.scene.encounter.round
        number = max(min(number, 1), number - ends_round)
        ground = self.strips.setdefault(tuple(map(_between_turns, places)), len(self.strips))
        self.frames.append(Frame(stage.place, number, entries, numbers, current, ground))

    def frame_of(self, place: int) -> int:
        """The number of the first frame that shows what was done at a place in the log."""
        found = bisect_left(self.frames, place, key=lambda frame: frame.place)
        return min(found, len(self.frames) - 1)

    def rounds(self) -> list[float]:
        """For each frame, how many rounds have gone by. A round's frames share it evenly."""
        found: list[float] = []
        for number, frames in groupby(self.frames, key=lambda frame: frame.round):
            size = len(list(frames))
            found += [max(0, number - 1 + (n + 1) / size) for n in range(size)]
        return found


def _between_turns(place: Place) -> Place:
    tokens = tuple(token.model_copy(update={"current": False}) for token in place.tokens)
    return place.model_copy(update={"tokens": tokens})


def hues(history: Sequence[Stage]) -> dict[str, int]:
    """One color for each side, throughout."""
    everyone = {m.who.side: m for stage in reversed(history) for m in stage.scene.members}
    return public.hues(history[-1].scene, list(everyone.values()))


def whole(history: Sequence[Stage]) -> Replay:
    """All that the game master saw."""
    replay, hue = Replay(history[-1].scene.encounter.game.name), hues(history)
    for stage in history:
        scene = stage.scene
        board = {member: _figure(scene, member, hue[member.who.side]) for member in scene.in_order}
        places = public.places(scene, board, scene.encounter)
        replay.add(stage, stage.entries if scene.encounter.round else (), board.values(), places)
    replay.verdict = history[-1].scene.verdict
    return replay


def _figure(scene: Scene, member: Member, hue: int) -> Figure:
    mask = scene.masks.get(member.id)
    secrets = ["hidden"] * (member.id in scene.hidden) + ([f"as {mask.name}"] if mask else [])
    return Figure(
        name=member.name,
        side=member.who.side,
        hue=hue,
        current=member is scene.current and not scene.verdict,
        status=member.status,
        glance=member.glance._replace(tags=(*secrets, *member.glance.tags)),
    )
