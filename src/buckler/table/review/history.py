"""The steps of a fight that stand, from the moment before it began."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count, pairwise
from typing import Any, NamedTuple

from buckler.core import machine
from buckler.core.encounter import Encounter
from buckler.core.words import keyword
from buckler.engine.review.moves import Record, Stretch
from buckler.table.log import Entry
from buckler.table.players.faces import Face, under_faces
from buckler.table.review import older_steps
from buckler.table.scene import Scene
from buckler.table.scene.identity import with_number
from buckler.table.scene.waiting import STEPS
from buckler.table.storage import answers
from buckler.table.storage.store import Commit, Head, Store
from buckler.table.storage.stored import restored


class Row(NamedTuple):
    """A step as the store has it, in plain data that another process can be given."""

    step: Commit
    scene: dict[str, Any]
    declared: dict[str, Any] | None
    """Where the step keeps no answers: the attack that it went on with, as that was stored."""


class Stage(NamedTuple):
    """A step, and the scene that it left."""

    place: int
    revision: int
    entries: list[Entry]
    scene: Scene
    answers: Sequence[machine.Answer]


def rows(store: Store, head: Head) -> list[Row]:
    """Oldest first. Setting up is left out, but for the scene that it ended in."""
    found = []
    with store.reading():
        for step in list(store.timeline(head.id, head.place)):
            scene, declared = store.scene(head.id, step.revision), None
            if "answers" not in scene and step.action["do"] in STEPS:
                declared = _declared(store, head.id, step.revision)
            found.append(Row(step, scene, declared))
            if not scene["round"]:
                break
    return found[::-1]


def _declared(store: Store, fight: int, revision: int) -> dict[str, Any] | None:
    steps = (store.step(fight, earlier) for earlier in reversed(range(revision)))
    made = (step for step in steps if step and step.action["do"] not in ("undo", "redo"))
    return next(filter(None, (store.scene(fight, step.revision)["pending"] for step in made)), None)


def stages(timeline: Sequence[Row]) -> list[Stage]:
    """Each combatant has one name throughout, which is its last."""
    scenes = [restored(row.scene) for row in timeline]
    names = last_names(scenes)
    found = []
    for n, (row, scene) in enumerate(zip(timeline, scenes, strict=True)):
        entries = [Entry.model_validate(entry) for entry in row.step.entries]
        if not n:
            given = []
        elif "answers" in row.scene:
            given = answers.read(scenes[n - 1], row.scene["answers"])
        else:
            given = older_steps.answers(
                scenes[n - 1], row.step.action, entries, scene, row.declared
            )
        if any(member.name != names[member.id] for member in scene.members):
            scene = under_faces(scene, {id: Face(name) for id, name in names.items()})
        found.append(Stage(row.step.place or 0, row.step.revision, entries, scene, given))
    return found


def last_names(scenes: Sequence[Scene]) -> dict[int, str]:
    """By id. One whose name has since gone to another is told apart by a number."""
    names: dict[int, str] = {}
    taken: set[str] = set()
    for member in (member for scene in reversed(scenes) for member in scene.members):
        if member.id not in names:
            tries = (with_number(member.name, n) for n in count() if n != 1)
            names[member.id] = next(name for name in tries if keyword(name) not in taken)
            taken.add(keyword(names[member.id]))
    return names


def record(history: Sequence[Stage]) -> Record:
    opening = history[0].scene
    if not opening.encounter.round:
        # Whether a kind shares its roll is settled only by the action that starts the fight.
        opening = replace(opening, together=history[:2][-1].scene.together)
    stretches = [
        Stretch(stage.answers, _position(stage.scene), _edit(stage), stage.place)
        for _, stage in pairwise(history)
    ]
    return Record(_position(opening), stretches)


def _position(scene: Scene) -> Encounter:
    """Only a file's sheets say what is set or shared of the rolls for initiative to come."""
    now = scene.encounter
    return scene.as_file if not now.round or now.rules.initiative == "each_round" else now


def _edit(stage: Stage) -> str:
    """What the game master did. In a step of play, that is whatever the rules didn't."""
    changes = [entry.text.rstrip(".") for entry in stage.entries if entry.kind == "change"]
    attacks = [entry.text.rstrip(".") for entry in stage.entries if entry.kind in ("hit", "miss")]
    if attacks and not changes:
        return f"{attacks[-1]} (not as today’s rules have it)"
    return "; ".join(changes) or "the game master steps in"
