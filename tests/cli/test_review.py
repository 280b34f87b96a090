"""`buckler fight --review` and `--brief`."""

import buckler


def test_a_brief_story_has_a_line_for_each_attack(run):
    told = buckler.fight(buckler.load("bridge"), 1)
    lines = run("fight", "bridge", "--seed", 1, "--brief").out.splitlines()
    assert sum(" with " in line and line[2] != " " for line in lines[2:]) == sum(
        map(len, told.exchanges)
    )
    assert not any(line.startswith("    ") for line in lines)
    assert sum(" out" in line for line in lines if " with " in line) == 3


def test_a_story_ends_with_its_review(run):
    out = " ".join(run("fight", "bridge", "--seed", 1, "--review").out.split())
    review = out[out.index("Winner: party") :]
    assert "The chance for party went from 98.0% to 100%." in review
    assert review.count("the chance for party from") == 3 and "Every figure is exact" in review
    assert "Knight (party) Attacks 6" in review and "Dealt 20 damage" in review


def test_the_review_as_json_is_the_librarys(run):
    found = run("fight", "bridge", "--seed", 1, "--review", "--side", "foes", "--json").json
    assert found["review"]["end"] == 0 and found["winner"] == "party"
    same = buckler.review(buckler.fight(buckler.load("bridge"), 1), "foes").as_json()
    assert (found["review"]["steps"], found["review"]["totals"]) == (same["steps"], same["totals"])


def test_a_side_is_checked_before_the_fight(run):
    assert "Add --review" in run("fight", "bridge", "--side", "party").err
    refused = run("fight", "bridge", "--review", "--side", "prty")
    assert refused.status == 2 and "Did you mean 'party'?" in refused.err and not refused.out
