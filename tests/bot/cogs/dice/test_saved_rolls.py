import pytest

from bot.demo.reading import labels_of
from bot.referee.caller import Caller
from bot.services.dice import saved_rolls
from bot.services.dice.names import names_of
from bot.services.dice.offers import offers
from bot.services.dice.saved_rolls import MOST_SAVED
from rules import dice
from tests.bot.cogs.dice.test_roll import roll
from tests.support.server import said, shown


async def test_a_saved_roll_belongs_to_one_character_and_follows_its_sheet(server):
    await server.dnd_sheet(server.ana, "Mara", strength=16)
    assert "Saved as Long Sword" in said(await roll(server, "1d8+str", 5, save_as="Long Sword"))
    await server.slash(server.ana, "character edit", strength=18)
    again = said(await roll(server, "long sword + 1d6", 5, 2))
    assert "= 11\n-# With the stats of Mara (D&D sheet)" in again
    assert "which was 1d8+str" in said(await roll(server, "2d8", 1, 1, save_as="longsword"))
    await server.dnd_sheet(server.ana, "Theo")
    assert "neither dice nor a stat" in await server.refused(server.ana, "roll", dice="longsword")


async def test_what_could_not_be_rolled_again_by_name_is_not_saved(server):
    assert "no active one" in await server.refused(server.ana, "roll", dice="1d6", save_as="axe")
    await server.dnd_sheet(server.ana)
    for name in ("d20", "stealth", "adv", "saved", "2 hits", "a+b"):
        assert "cannot name" in await server.refused(server.ana, "roll", dice="1d6", save_as=name)
    assert "sides is missing" in await server.refused(server.ana, "roll", dice="2d", save_as="axe")
    await roll(server, "1d6", 1, save_as="axe")
    assert "another saved roll" in await server.refused(server.ana, "roll", dice="axe+1", save_as="axe 2")


async def test_saved_rolls_are_listed_deleted_and_limited(server):
    await server.dnd_sheet(server.ana)
    for number in range(MOST_SAVED):
        await roll(server, "1d6 # " + "*" * 490, 1, save_as=f"axe {number:02}")
    assert "25 saved rolls" in await server.refused(server.ana, "roll", dice="1d6", save_as="bow")
    listing = await roll(server, "saved")
    assert listing.ephemeral
    assert "25 of 25\naxe 00 · 1d6" in said(listing)
    page = await server.click(server.ana, "Next", listing)
    assert "Delete axe 09" in labels_of(shown(page)[0])
    gone = said(await server.click(server.ana, "Delete axe 09", page))
    assert "24 of 25" in gone
    assert "axe 09 is deleted. It was 1d6" in gone


async def test_undo_brings_back_saved_rolls(server):
    await server.dnd_sheet(server.ana)
    await roll(server, "1d6+1", 1, save_as="axe")
    await server.click(server.ana, "Undo", await roll(server, "1d6+9", 1, save_as="axe"))
    await server.click(
        server.ana, "Undo", await server.click(server.ana, "Delete axe", await roll(server, "saved"))
    )
    await server.click(server.ana, "Undo", await server.slash(server.ana, "character delete", name="Ana"))
    assert "= 4\n" in said(await roll(server, "axe", 3))


async def test_names_are_suggested_with_their_bonuses(server):
    async def offered(typed):
        choices = await server.ana.autocomplete(server.channel, "roll", "dice", typed)
        return [(choice["name"], choice["value"]) for choice in choices]

    assert await offered("") == []
    await server.dnd_sheet(server.ana, dexterity=8, skills="stealth +5", features="str saves")
    await roll(server, "1d8+3", 5, save_as="Axe")
    assert (await offered(""))[:5] == [
        ("Axe (1d8+3)", "Axe"),
        ("Saved rolls (list or delete)", "saved"),
        ("Initiative (−1)", "initiative"),
        ("Stealth (+5)", "stealth"),
        ("Strength save (+2)", "str save"),
    ]
    assert await offered("1d20+stea") == [("1d20+Stealth (+5)", "1d20+stealth")]
    assert (await offered("str"))[0] == ("Strength (+0)", "str")
    assert [await offered(typed) for typed in ("1d8", "d8", "1d20+5", "adv")] == [[]] * 4
    for label, total in [("Stealth (+5)", 10), ("1d20+Stealth (+5)", 10), ("Axe (1d8+3)", 8)]:
        assert f"= {total}\n" in said(await roll(server, label, 5))


async def test_saved_rolls_are_suggested_with_their_bonus_and_leave_room_for_stats(server):
    async def offered(typed):
        return [c["name"] for c in await server.ana.autocomplete(server.channel, "roll", "dice", typed)]

    await server.dnd_sheet(server.ana, strength=16)
    for number in range(MOST_SAVED):
        await roll(server, "1d8+str", 1, save_as=f"axe {number:02}")
    assert {"axe 00 (1d8+3)", "Initiative (+0)", "Strength save (+3)"} <= set(await offered(""))
    assert await offered("axe 24") == ["axe 24 (1d8+3)"]
    assert not [name for name in await offered("1d20+st") if "Saved rolls" in name]


@pytest.mark.parametrize("command", ["roll", "odds"])
async def test_an_unknown_name_points_to_the_sheet_and_its_nearest_name(server, command):
    assert "/character import" in await server.refused(server.ana, command, dice="athletics")
    await server.dnd_sheet(server.ana, "Mara")
    words = await server.refused(server.ana, command, dice="perc")
    assert "The sheet is Mara’s (D&D). Try “perception”." in words
    assert "Try “1d20”" in await server.refused(server.ana, command, dice="20")


async def test_a_leading_penalty_has_its_sign(server):
    await server.dnd_sheet(server.ana, dexterity=8)
    assert "−1 [dex] + 1d6 (3) = 2" in said(await roll(server, "dex+1d6", 3))


async def test_a_roll_may_have_the_name_that_it_is_saved_under_as_its_label(server):
    await server.dnd_sheet(server.ana, strength=16)
    assert "= 8" in said(await roll(server, "1d8+str axe", 5, save_as="axe"))


async def test_a_stored_roll_that_is_now_refused_is_listed_and_says_how_to_save_it_again(server, monkeypatch):
    await server.dnd_sheet(server.ana)
    save = saved_rolls.save
    with monkeypatch.context() as patch:
        patch.setattr(saved_rolls, "_check_expression", lambda *_: None)
        patch.setattr(saved_rolls, "save", lambda tx, name, _: save(tx, name, "2d6 half"))
        await roll(server, "1d6", 1, save_as="burn")
    assert "burn · 2d6 half" in said(await roll(server, "saved"))
    assert (await server.ana.autocomplete(server.channel, "roll", "dice", "bu"))[0]["value"] == "burn"
    words = await server.refused(server.ana, "roll", dice="burn")
    assert "“burn” must be saved again" in words
    assert "Try “2d6/2” to halve it" in words
    await roll(server, "2d6/2", 1, 1, save_as="burn")
    assert "= 4" in said(await roll(server, "burn", 3, 5))


async def test_every_name_that_is_suggested_as_one_types_can_be_rolled(server):
    await server.dnd_sheet(server.ana, skills="rope use +2")
    await roll(server, "1d8+str", 1, save_as="Long Sword")
    caller = Caller(server.guild.id, server.channel.id, server.ana.id, "Ana")
    async with server.env.bot.referee.read(caller) as tx:
        names, offered = await names_of(tx), {value for _, value in await offers(tx)} - {saved_rolls.LISTING}
    assert len(offered) > 30
    for name in offered:
        assert dice.roll(name, stats=names.stats, saved=names.saved).dice
