"""The JSON Schema of an encounter file, for editors."""

from collections.abc import Iterable
from typing import Any

from pydantic.json_schema import models_json_schema

from buckler import limits
from buckler.core.fields import Model
from buckler.core.turn_field import TurnField
from buckler.games import working_games


def _allow_creatures(definitions: Any, sheet: Any, creatures: Iterable[str]) -> None:
    """A creature from the bestiary needs only its side."""
    sheet = definitions["$defs"][sheet["$ref"].rpartition("/")[2]]
    names = [spelling for name in creatures for spelling in (name, name.lower())]
    if names:
        sheet["properties"]["creature"]["anyOf"] = [{"enum": list(dict.fromkeys(names))}]
        sheet["anyOf"] = [{"required": sheet.pop("required")}, {"required": ["creature", "side"]}]
    else:
        del sheet["properties"]["creature"]


def schema() -> dict[str, Any]:
    """It describes the usual spellings. Buckler itself reads more, such as any letter case."""
    games = list(working_games().values())
    models: list[type[Model]] = [model for game in games for model in (game.sheet, game.rules)]
    tactics = {game: type(game.sheet.model_fields["tactics"].default) for game in games}
    models += [*tactics.values(), TurnField]
    references, definitions = models_json_schema([(model, "validation") for model in models])
    for game in games:
        _allow_creatures(definitions, references[game.sheet, "validation"], game.sheet.bestiary)
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Buckler encounter",
        "type": "object",
        "required": ["system", "combatants"],
        "additionalProperties": False,
        "properties": {
            "system": {
                "enum": [game.name for game in games],
                "description": "The game: `echelon`, `24-system`, or a plugin's name.",
            },
            "rules": {
                "type": "object",
                "description": "The house rules that differ from their defaults.",
            },
            "tactics": {
                "type": "object",
                "description": "Tactics for everybody whose sheet doesn't say otherwise.",
            },
            "turn": {
                "anyOf": [references[TurnField, "validation"], {"type": "string"}],
                "description": "Where the fight stands, if it is under way.",
            },
            "party_sides": {
                "type": ["array", "string"],
                "description": "The sides whose numbers the players see at the table.",
            },
            "together": {
                "type": "boolean",
                "description": "Whether all of a kind share one roll for initiative.",
            },
            "places": {
                "type": ["array", "string"],
                "maxItems": limits.PLACES,
                "description": "The places, in the order of their line. Everyone is then `at` one.",
            },
            "allies": {
                "type": ["array", "string"],
                "description": "Lists of sides that are one team, such as `[[party, watch]]`.",
            },
            "bystanders": {
                "type": ["array", "string"],
                "description": "The sides that are on no team, and that tactics never attack.",
            },
            "combatants": {
                "type": "array",
                "minItems": 1,
                "maxItems": limits.COMBATANTS,
                "description": "The sheet of each combatant.",
            },
        },
        "allOf": [
            {
                "if": {"properties": {"system": {"const": game.name}}, "required": ["system"]},
                "then": {
                    "properties": {
                        "rules": references[game.rules, "validation"],
                        "tactics": references[tactics[game], "validation"],
                        "combatants": {"items": references[game.sheet, "validation"]},
                    }
                },
            }
            for game in games
        ],
        **definitions,
    }
