"""The OpenAPI schema says what every route answers, and the answers are as it says."""

import pytest
from jsonschema import Draft202012Validator

FIGHT = "/api/fights/{fight}"
HABITS = {"defense": "greedy"}
DUEL = {
    "system": "24-system",
    "rules": {"initiative": "listed"},
    "tactics": HABITS,
    "combatants": [
        {"name": name, "side": side, "body": {"head": 0, "core": 2, "arms": 0, "legs": 0}}
        | {"stamina": 0, "weapons": [{"name": "bite", "hands": 0}]}
        for name, side in (("Mara", "party"), ("Rat", "foes"))
    ],
}
TWO = {"attacker": "Mara", "defender": "Rat"}


@pytest.fixture(scope="module")
def openapi(served):
    return served.gm.get("/openapi.json").json()


def is_empty(schema):
    """Whether it lets anything through: it has a title at most, or is an object of any keys."""
    if "anyOf" in schema:
        return any(map(is_empty, schema["anyOf"]))
    if schema.get("type") == "object":
        return schema.get("additionalProperties", True) is True and "properties" not in schema
    return not schema.keys() & {"type", "$ref"}


def test_no_route_has_an_empty_schema(openapi):
    empty = []
    for path, operations in openapi["paths"].items():
        for method, operation in operations.items():
            ((status, answer),) = (each for each in operation["responses"].items() if each[0] < "3")
            schemas = [
                each.get("schema") or each["itemSchema"]["properties"]["data"]["contentSchema"]
                for each in answer.get("content", {}).values()
            ]
            if status != "204" and (not schemas or any(map(is_empty, schemas))):
                empty.append(f"{method} {path}")
    assert empty == []


def check(openapi, fight, question, **query):
    answer = openapi["paths"][f"{FIGHT}/{question}"]["get"]["responses"]["200"]
    schema = answer["content"]["application/json"]["schema"] | {"components": openapi["components"]}
    Draft202012Validator(schema).validate(fight.get(f"/{question}", **query))


@pytest.mark.slow
def test_the_answers_have_the_shapes_that_the_schema_gives(served, openapi):
    fight = served.create(encounter=DUEL)
    check(openapi, fight, "odds", **TWO)
    check(
        openapi,
        served.create(example="ford"),
        "odds",
        attacker="Bandit",
        defender="Mara",
        maneuver="shove",
    )
    check(openapi, fight, "advice", attacker="Mara")
    check(openapi, fight, "advice", **TWO)
    check(openapi, fight, "advice", **TWO, rounds=1)
    check(openapi, fight, "stand", defender="Mara", rounds=1)
    check(openapi, fight, "solve")
    check(openapi, fight, "simulate", fights=100)
    check(openapi, fight, "forecast", rough=True)
    check(openapi, fight, "fit", who="Rat", field="melee", win=0.5)
