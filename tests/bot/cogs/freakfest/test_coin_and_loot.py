import pytest

from tests.bot.cogs.freakfest.season import fight, gear, give, health, rule
from tests.support.server import plain, said
from tests.support.stored import audited, stored


@pytest.fixture(autouse=True)
async def two_characters(server):
    await server.freak_sheet(server.ana)
    await server.freak_sheet(server.ben, **{"class": "Jock"})


async def balances(server):
    return [(await stored(server, name)).coins for name in ("Ana", "Ben")]


async def shelve(server, kind, name, figures):
    await server.slash(server.mod, "mod catalog", kind=kind, name=name, figures=figures)


async def test_coins_are_given_spent_paid_and_taken_with_a_history(server):
    await shelve(server, "item", "Bandage", "price=4")
    await give(server, "Ana, ben", "Brick x2, Rusty Key, 50 coins")
    assert "gives Brick ×2, Rusty Key and 50 coins to Ana and Ben" in server.last
    assert await server.suggestions(server.ana, "freakfest buy", "item") == ["Bandage"]
    await server.slash(server.ana, "freakfest buy", item="Bandage: 4 coins", count=3)
    await server.slash(server.ana, "freakfest pay", target="Ben", amount=8)
    assert "Ana has 30" in await server.refused(server.ana, "freakfest pay", target="Ben", amount=31)
    await rule(server, "Ana", "take", "5 coins")
    await rule(server, "Ben", "set coins", amount=0)
    assert await balances(server) == [25, 0]
    sheet = said(await server.slash(server.ana, "character show"))
    assert "Brick ×2, Rusty Key, Bandage ×3" in sheet
    assert "Coins: 25" in sheet
    history = said(await server.slash(server.ana, "character history"))
    for movement in ("Coins 0 → 50", "Coins 50 → 38", "pays Ben 8 coins", "Coins 30 → 25"):
        assert movement in history


async def test_a_gift_reaches_all_or_nobody_and_can_be_undone(server):
    await give(server, "Ben", "Brick x23")
    assert "room for 1 more" in await server.refused(server.mod, "mod give", character="all", item="Rope x2")
    await give(server, "all", "Rope, 5 coins")
    await server.click(server.mod, "Undo")
    assert (await gear(server, "Ana"), await balances(server)) == ([], [0, 0])


async def test_a_fighter_is_given_and_pays_coins_and_keeps_them_when_it_ends(server):
    await fight(server, server.ana, server.ben)
    await give(server, "Ana", "Bandage x2, Rusty Key, 10 coins")
    await server.slash(server.ana, "freakfest pay", target="Ben", amount=4)
    assert "in an encounter" in await server.refused(server.ana, "freakfest buy", item="Bandage")
    await server.slash(server.mod, "mod end")
    assert (await gear(server, "Ana"), await balances(server)) == (["Bandage"] * 2 + ["Rusty Key"], [6, 4])


async def test_undo_takes_back_a_gift_on_a_sheet_and_in_a_fight_unless_it_was_spent(server):
    await fight(server, server.ana, server.ben)
    camp = server.guild.create_text_channel("camp")
    await server.slash(server.mod, "mod give", character="Ana", item="Rope, 10 coins", channel=camp)
    await server.click(server.mod, "Undo", server.public(camp)[-1])
    await server.slash(server.mod, "mod give", character="Ben", item="10 coins", channel=camp)
    await server.slash(server.ben, "freakfest pay", target="Ana", amount=3)
    assert "has changed since" in said(await server.click(server.mod, "Undo", server.public(camp)[-1]))
    await server.slash(server.mod, "mod end")
    assert (await gear(server, "Ana"), await balances(server)) == ([], [3, 7])


async def test_a_secret_is_named_only_to_whoever_holds_it(server):
    await shelve(server, "item", "Cursed Idol", "price=1")
    await shelve(server, "item", "Cursed Idol", "secret=yes")
    await shelve(server, "class", "Final Boss", "secret=yes")
    assert await server.suggestions(server.ben, "freakfest buy", "item") == []
    assert await server.suggestions(server.ben, "freakfest sheet", "class") == ["Jock", "Nerd"]
    assert "Boss" not in said(await server.freak_sheet(server.ben, "Other", **{"class": "Final"}))
    await give(server, "Ana", "Cursed Idol")
    await rule(server, "Ana", "confiscate", "idol")
    await fight(server, server.ana, server.ben)
    await give(server, "Ana", "Cursed Idol")
    await rule(server, "Ana", "recover", "idol")
    assert not any("Idol" in plain(message) for message in server.public())
    assert "Cursed Idol ×2" in said(await server.slash(server.ana, "character show"))
    assert (await audited(server)).count("gives Cursed Idol to Ana") == 2


async def test_making_a_weapon_is_undone(server):
    await give(server, "Ana", "Frying Pan")
    await rule(server, "Ana", "make weapon", "pan", amount=3)
    assert "making of that weapon" in said(await server.slash(server.mod, "mod undo", reason="Oops"))
    await server.click(server.mod, "Undo")
    assert "Frying Pan" not in await server.suggestions(server.mod, "mod give", "item")
    assert await gear(server, "Ana") == ["Frying Pan"]


async def test_an_ordinary_item_is_made_a_weapon(server):
    await give(server, "Ana", "Frying Pan")
    await rule(server, "Ana", "make weapon", "pan", amount=3)
    await fight(server, server.ana, server.ben)
    assert "Frying Pan" in await server.suggestions(server.ana, "freakfest attack", "weapon")


async def test_wounds_and_conditions_need_no_match(server):
    await server.slash(server.mod, "mod damage", targets="Ana, Ben", amount="2d6", reason="Wire", dice=[3, 5])
    assert [await health(server, name) for name in ("Ana", "Ben")] == [12, 14]
    await server.slash(server.mod, "mod heal", targets="all", amount="7")
    assert [await health(server, name) for name in ("Ana", "Ben")] == [19, 20]
    await server.click(server.mod, "Undo")
    assert await health(server, "Ana") == 12
    await server.slash(server.mod, "mod condition", seat="Ana", condition="bleeding", damage=1, turns=3)
    assert "bleeding (1 damage a turn, 3 turns left)" in said(
        await server.slash(server.ana, "character show")
    )
    assert "only in a fight" in await server.refused(
        server.mod, "mod condition", seat="Ana", condition="stun"
    )
    await server.slash(server.mod, "mod condition", seat="Ana", condition="bleeding", remove=True)
    assert (await stored(server, "Ana")).conditions == []
    await server.slash(server.mod, "mod damage", targets="Ana", amount="30")
    assert f"<@{server.ana.id}>" in server.last
    assert "is dead" in await server.refused(server.mod, "mod heal", targets="Ana, Ben", amount="1")


async def test_wounds_and_conditions_reach_a_fight_from_any_channel(server):
    await fight(server, server.ana, server.ben)
    elsewhere = server.guild.create_text_channel("camp")
    await server.slash(server.mod, "mod damage", targets="Ana", amount="5", channel=elsewhere)
    await server.slash(server.mod, "mod condition", seat="Ana, Ben", condition="terrified", modifier=-2)
    assert "Ben is now terrified (−2 to rolls)" in server.last
    typo = await server.refused(server.mod, "mod condition", seat="Ana", condition="stuned")
    assert "Did you mean stunned?" in typo
    await server.slash(server.mod, "mod end")
    ana = await stored(server, "Ana")
    assert (ana.health, [condition.name for condition in ana.conditions]) == (15, ["terrified"])


async def test_a_lobby_holds_up_no_rank_healing_or_handing_over(server):
    await give(server, "Ana", "Bandage, Brick")
    await rule(server, "Ben", "damage", amount=8)
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ana, "match join", side="Red")
    await server.slash(server.ben, "match join", side="Blue")
    await server.slash(server.ana, "freakfest rank", name="Self Defense")
    await server.slash(server.ana, "freakfest use", item="Bandage", target="Ben")
    await server.slash(server.ana, "freakfest hand", item="Brick", target="Ben")
    await server.slash(server.mod, "match begin", dice=[20, 4])
    assert {name: seat["side"] for name, seat in (await server.seats()).items()} == {
        "Ana": "Red",
        "Ben": "Blue",
    }
    await server.slash(server.mod, "mod end")
    assert (await stored(server, "Ana")).ranks == ("Self Defense",)
    assert (await gear(server, "Ana"), await gear(server, "Ben"), await health(server, "Ben")) == (
        [],
        ["Brick"],
        17,
    )
