"""No term is lost between the option and the dice, wherever a sum has words."""

import random
import re

import pytest

from bot.cogs.dice import commands
from rules.dice import DiceError, roll
from tests.bot.cogs.dice.test_roll import roll as slash_roll
from tests.rules.dice.test_meanings import NAMES
from tests.support.server import said

WORDS = ["fire", "slashing", "to hit", "dex", "prof", "perception", "rage", "big axe", "crit", "half", "adv"]
DICE = re.compile(r"([0-9]+)d([0-9]+)")


def worded(rng):
    return rng.choice(["", "", " {}", " ({})", " ({})", "({})", " [{}]"]).format(rng.choice(WORDS))


def typed_sum(rng):
    """Return a sum, its dice, and what it comes to if each die shows 1."""
    sides = rng.sample([4, 6, 8, 10, 12, 20], rng.randint(1, 3))
    dice = [(1 if it == 20 else rng.randint(1, 3), it) for it in sides]
    first, *rest = [(f"{count}d{it}", count) for count, it in dice]
    rest += [(str(number), number) for number in rng.sample(range(1, 10), rng.randint(0, 2))]
    rng.shuffle(rest)
    text, total = first[0] + worded(rng), first[1]
    for term, value in rest:
        sign, gap = rng.choice("+++-"), rng.choice(["", " "])
        text += f"{gap}{sign}{gap}{term}{worded(rng)}"
        total += value if sign == "+" else -value
    return text + rng.choice(["", "", worded(rng), " # a (b)"]), dice, total


@pytest.mark.parametrize("seed", range(3))
async def test_a_sum_is_rolled_whole_or_refused_with_all_of_its_dice(seed):
    async def offers(interaction):
        return [("Perception (+4)", "perception")]

    rng, option, rolled = random.Random(seed), commands._DiceSuggest(offers, labelled=True), 0
    for _ in range(400):
        typed, dice, total = typed_sum(rng)
        try:
            result = roll(await option.read(None, typed), lambda sides: 1, **NAMES)
        except DiceError as error:
            assert error.suggestions, typed
            for suggestion in error.suggestions:
                assert suggestion.roll != typed
                kept = {int(sides): int(count) for count, sides in DICE.findall(str(suggestion))}
                assert all(kept.get(sides, 0) >= count for count, sides in dice), (typed, suggestion)
        else:
            assert ({sides for sides, _ in result.dice}, result.total) == ({it for _, it in dice}, total), (
                typed
            )
            rolled += 1
    assert rolled > 150


async def test_notes_in_parentheses_and_pasted_suggestions_keep_what_is_before_them(server):
    await server.dnd_sheet(server.ana, skills="stealth +5")
    for typed, faces, total in (
        ("1d8+3 (slashing) + 2d6 (fire)", (5, 2, 3), 13),
        ("1d20+3 (dex) + 2 (prof)", (10,), 15),
        ("1d20+5 (adv)", (3, 10), 15),
        ("1d20+1d4+Stealth (+5)", (10, 2), 17),
    ):
        assert f"= {total}" in said(await slash_roll(server, typed, *faces))
    assert "1d8 + 2d6" in said(await server.slash(server.ana, "odds", dice="1d8+2d6 (fire)"))


async def test_a_saved_roll_keeps_a_name_that_is_also_a_save(server):
    await server.dnd_sheet(server.ana)
    await slash_roll(server, "1d20+7", 1, save_as="concentration")
    assert "= 17" in said(await slash_roll(server, "concentration", 10))
