from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product
from random import Random

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from buckler import BadInput
from buckler.core.chance import Chance
from buckler.core.dice import parse
from buckler.core.words import amount, percent
from buckler.games.echelon.contest import PoolRoll
from buckler.games.twentyfour.skills import RANKS, Result, SkillRoll, with_leverage


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("d12", "1d12"),
        ("2D12", "2d12"),
        ("2d12+1d10", "2d12+1d10"),
        (" 1d10 +  2 d12 ", "2d12+1d10"),
        ("2d10\u00a0+\u00a04", "2d10+4"),
        ("1d8−2", "1d8-2"),
        ("1d8 – 2", "1d8-2"),
        ("1d8—2", "1d8-2"),
        ("2d6+-1", "2d6-1"),
        ("2d6 + −1", "2d6-1"),
        ("4+2d10", "2d10+4"),
        ("2d10+4-1", "2d10+3"),
        ("Td8", "Td8"),
        ("td8+d12", "Td8+1d12"),
        ("{d8, d8, d6}", "2d8+1d6"),
        ("{2d6,D8}", "1d8+2d6"),
    ],
)
def test_accepted(text, read):
    assert str(parse(text)) == read


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("2d10 4", "before a bonus"),
        ("2d1 0", "before a bonus"),
        ("2d12 1d10", "between the dice"),
        ("2d12d10", "between the dice"),
        ("2d20k1", "keeping"),
        ("4d6dl1", "keeping"),
        ("k1", "keeping"),
        ("5d8>5", "target number"),
        ("5d8cs>=5", "target number"),
        ("2d6!", "explode"),
        ("d8, d6", "braces"),
        ("2d6-1d4", "not subtracted"),
        ("{d8, 3}", "dice alone"),
        ("{d8 d6}", "between the dice"),
        ("2d6+", "left over"),
        ("2d6--1", "left over"),
        ("2d6²", "left over"),
        ("2d6+1.5", "left over"),
        ("", "Write dice like"),
        ("7", "no dice"),
        ("0d6", "at least one"),
        ("1d1", "2 faces"),
        ("1d101", "limit of 100"),
        ("99999999999d6", "limit is 40 dice"),
        ("30d6+30d8", "limit is 40 dice"),
    ],
)
def test_refused_with_the_text_and_a_hint(text, hint):
    with pytest.raises(BadInput, match=hint) as refusal:
        parse(text)
    assert f"'{text}'" in str(refusal.value)


@settings(max_examples=1500)
@given(st.text("0123456789dDT+-−{}, k>", max_size=14) | st.text(max_size=20))
def test_any_text_gives_dice_that_read_back_or_our_error(text):
    with suppress(BadInput):
        dice = parse(text)
        try:
            assert parse(str(dice)) == dice
        except BadInput:
            pytest.fail(f"{dice} doesn't read back")


def exact(chance):
    return {result: Fraction(weight, chance.total) for result, weight in chance.items()}


def theirs(die):
    return {outcome: die.probability(outcome) for outcome in die.outcomes()}


@pytest.mark.parametrize("dice", [(6,), (8,) * 5, (12, 12, 10, 6, 6), (12,) * 7, (20, 4)])
def test_pools_against_icepool(dice):
    each = [icepool.d(die) for die in dice]
    expected = {
        "successes": sum((die >= 5).if_else(1, 0) for die in each),
        "highest": icepool.Pool(each).highest(1).sum(),
        "sum": sum(each),
    }
    for reading, die in expected.items():
        assert exact(Chance(int, PoolRoll("", "attacker", dice, reading, 5))) == theirs(die)


@pytest.mark.parametrize("rank", RANKS)
@pytest.mark.parametrize("leverage", range(6))
def test_skill_totals_against_icepool(rank, leverage):
    skill = parse(rank)
    roll = SkillRoll("", "attacker", with_leverage(skill.fixed, leverage), skill.bonus)
    kept = icepool.Pool([icepool.d(die) for die in roll.dice]).highest(2).sum()
    assert exact(Chance(roll.total, roll)) == theirs(kept + skill.bonus)


def test_faces_drawn_for_a_result_are_all_equally_likely():
    roll = SkillRoll("", "attacker", (6, 6, 4), 12)
    chance, random = Chance(lambda tally: roll.against(20, tally), roll), Random(1)
    every = product(range(1, 7), range(1, 7), range(1, 5))
    hits = {faces for faces in every if chance.read([faces]) is Result.HIT}
    drawn = Counter(chance.faces_for(Result.HIT, random)[0] for _ in range(200 * len(hits)))
    assert set(drawn) == hits
    assert 150 < min(drawn.values()) <= max(drawn.values()) < 250


@pytest.mark.parametrize(
    ("chance", "shown"),
    [
        (0, "0%"),
        (1, "100%"),
        (Fraction(11, 20), "55.0%"),
        (Fraction(1, 10**400), "<0.1%"),
        (1 - Fraction(1, 10**40), ">99.9%"),
        (0.99951, ">99.9%"),
    ],
)
def test_only_certainty_prints_as_0_or_100(chance, shown):
    assert percent(chance) == shown


def test_a_tiny_cost_is_not_nothing():
    assert [amount(value) for value in (0, 0.0001, 0.126)] == ["0", "<0.01", "0.13"]
