"""What a seat's advice is about: its own choice, in the fight as its player sees it."""

from dataclasses import replace

from buckler.core import machine
from buckler.errors import IllegalMove
from buckler.table.advice.questions import Question
from buckler.table.play.choices import queued_choice
from buckler.table.players.faces import UNSEEN, under_faces
from buckler.table.scene import Scene
from buckler.table.seats.view import Viewer


def asked_by(viewer: Viewer) -> tuple[Scene, Question]:
    wait, defender = viewer.wait, None
    if wait and wait.do == "defend" and viewer.is_asked and wait.attacker.id not in viewer.hidden:
        attacker, defender = wait.attacker, wait.defender
    elif wait and viewer.is_asked and queued_choice(viewer.scene):
        attacker = wait.attacker
    elif viewer.acting and not viewer.idle:
        attacker = viewer.acting
    else:
        raise IllegalMove("There is no choice to advise on.")
    chooser, scene = defender or attacker, viewer.scene
    # With the hidden left out, such a relation would end, and it might be told to do what it can't.
    for relation, other in chooser.who.related.items():
        if scene[other].id in viewer.hidden:
            name = viewer.name(chooser)
            raise IllegalMove(f"There is no advice while {name} is {relation.name} by {UNSEEN}.")
    if impostors := viewer.impostors:
        seeming = (
            replace(member, who=scene.revised(member.who, side=side))
            for member in scene.members
            if member is not attacker and (side := dict(impostors).get(member.id))
        )
        scene = scene.with_members(*seeming)
    if viewer.hidden:
        scene = scene.keeping([*map(scene.index, viewer.in_view)])
        scene = scene.with_members(*(replace(each, own_conditions=()) for each in scene.members))
        scene = scene.at(machine.settle(scene.encounter)[0])
        if wait and not scene.encounter.busy:
            raise IllegalMove(f"There is no advice against {UNSEEN}.")
    if viewer.aliases:
        scene = under_faces(scene, viewer.cast)
    asked = viewer.name(defender) if defender else None
    return scene, Question.at(scene.encounter, viewer.name(attacker), asked, None)
