"""Ordinary rules of a group's own, entered as an organiser would and then played."""

import csv
import io

from tests.bot.cogs.freakfest.season import fight, gear, give, health, rule
from tests.support.imports import imported
from tests.support.scenes import undo
from tests.support.server import plain, said
from tests.support.stored import stored

RULES = """Type,Name,Kind,Damage,Turns,Heals,Cures,Charges,Bonus,Armor,Rerolls,Inflicts,Ammunition,Table
condition,poisoned,,1,2,,,,,,,,,
condition,bleeding,,2,,,,,,,,,,
item,Lucky Coin,,,,,,,,,1,,,
item,Torch,,,,,,,+2 to search,,,,,
item,Gauze,,,,1d4+1,bleeding,,,,,,,
item,Vest,,,,,,,,2,,,,
item,Shells,,,,,,2,,,,,,
weapon,Fang,melee,3,,,,,,,,poisoned,,
weapon,Shotgun,ranged,,,,,,,,,,Shells,5 jams; 11 miss; 14 4; 15+ 2d8 bleeding
"""


async def enter(server, kind, name, figures):
    answer = said(await server.slash(server.mod, "mod catalog", kind=kind, name=name, figures=figures))
    assert "Saved." in answer, answer
    return answer


async def cast(server):
    for player in (server.ana, server.ben):
        await server.freak_sheet(player)


def told(server, count=3):
    return "\n".join(map(plain, server.latest(count)))


async def test_seven_rules_from_one_spreadsheet_are_played_with_no_code(server):
    await cast(server)
    await imported(server, server.mod, "mod", RULES)
    await give(server, "Ana", "Shotgun, Shells, Lucky Coin, Torch")
    await give(server, "Ben", "Fang, Vest, Gauze")
    sheet = said(await server.slash(server.ana, "character show"))
    assert "Torch: +2 to observe" in sheet and "Rerolls: 1 left today" in sheet and "uses up Shells" in sheet
    await fight(server, server.ana, server.ben)

    # A reroll, a weapon's own table, ammunition and armour.
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Shotgun", dice=[9])
    await server.click(server.ana, "Reroll", dice=[18, 3, 4])
    await server.slash(server.ben, "freakfest react", choice="none")
    assert (await server.seats())["Ben"]["health"] == 20 - (3 + 4 - 2) and "− 2 Vest" in told(server)

    # A cure for bleeding, and a bonus to search.
    await server.slash(server.ben, "freakfest use", item="Gauze", dice=[2])
    assert (await server.seats())["Ben"]["health"] == 18 and "no longer bleeding" in told(server)
    await server.slash(server.ana, "freakfest observe", dice=[5])
    assert "d20 5 − 3 Observe + 1 INT + 2 Torch = 5" in told(server)

    # A poison.
    await server.slash(server.ben, "freakfest attack", target="Ana", weapon="Fang", dice=[12])
    await server.slash(server.ana, "freakfest react", choice="none")
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Shotgun", dice=[9])
    await server.slash(server.mod, "mod end")
    assert await health(server, "Ana") == 20 - 3 - 1 and "Shells" not in str(await gear(server, "Ana"))
    assert "Rerolls: 0 left" in said(await server.slash(server.ana, "character show"))
    await server.slash(server.mod, "mod day")
    assert "Rerolls: 1 left" in said(await server.slash(server.ana, "character show"))

    exported = await server.file(server.mod, "mod export", what="catalog", format="csv")
    shotgun = next(
        it for it in csv.DictReader(io.StringIO(exported.decode("utf-8-sig"))) if it["Name"] == "Shotgun"
    )
    assert shotgun["Ammo"] == "Shells"
    assert "Nothing to import" in said(await server.slash(server.mod, "mod import", file=("c.csv", exported)))


async def test_in_rounds_a_reroll_is_part_of_the_move_and_a_new_day_brings_it_back(server):
    await cast(server)
    await enter(server, "item", "Coin", "rerolls=1")
    await give(server, "Ana", "Coin, Pocket Knife")
    await server.slash(server.mod, "setup", house_rules="pace: rounds")
    await fight(server, server.ana, server.ben)
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="knife", dice=[8])
    await server.slash(server.ben, "freakfest pass")
    await server.slash(server.ana, "freakfest grapple", target="Ben", reroll="yes", dice=[2, 3])
    assert "Ana rerolls their grapple thanks to Coin" in told(server)
    await server.slash(server.mod, "mod day")
    await server.slash(server.mod, "mod end")
    assert (await stored(server, "Ana")).rerolled == ()


async def test_effects_count_in_checks(server):
    await cast(server)
    await enter(server, "item", "Charm", "bonus=social +2, advantage=social, rerolls=2")
    await give(server, "Ana", "Charm")
    await server.slash(server.ana, "check", stat="social", dc=12, reroll=True, dice=[2, 3, 4, 11])
    assert "+ 2 Charm = 13" in server.last and "a reroll, after 5" in server.last
    await server.slash(server.mod, "check", stat="dex", who="all", dc=10, damage="5")
    card = server.latest(1)[0]
    await server.click(
        server.ana, "Reroll a failure", await server.click(server.ana, "Roll", card), dice=[1, 8]
    )
    await server.click(server.ben, "Roll", card, dice=[1])
    assert (await health(server, "Ana"), await health(server, "Ben")) == (20, 15)
    assert "no reroll left" in await server.refused(server.ana, "check", stat="dex", reroll=True)


async def test_a_condition_in_the_catalog_is_what_a_moderator_gives(server):
    await cast(server)
    await enter(server, "condition", "Dazed", "modifier=-1, turns=3, disadvantage=dodge, note=Ears ring")
    await server.slash(server.mod, "mod condition", seat="Ana", condition="dazed", turns=1)
    sheet = said(await server.slash(server.ana, "character show"))
    assert "Dazed (−1 to rolls, disadvantage on dodge rolls, 1 turn left)" in sheet and "Ears ring" in sheet


async def test_an_item_with_only_a_note_is_spent_and_goes_to_the_inbox(server):
    await cast(server)
    await enter(server, "item", "Flare", "note=Lights the hall; blinds whoever looks")
    await give(server, "Ana", "Flare x2, Rusty Key")
    assert "Flare: Lights the hall; blinds" in said(await server.slash(server.ana, "character show"))
    assert "does not heal" in await server.refused(server.ana, "freakfest use", item="Rusty Key")
    await server.slash(server.ana, "freakfest use", item="Flare")
    assert "blinds whoever looks. A moderator will" in server.last
    await fight(server, server.ana, server.ben)
    await server.slash(server.ana, "freakfest use", item="Flare", target="Ben")
    inbox = said(await server.slash(server.mod, "inbox"))
    assert "Ana uses Flare: Lights" in inbox and "Ana uses Flare on Ben: Lights" in inbox
    await server.slash(server.mod, "mod end")
    assert await gear(server, "Ana") == ["Rusty Key"]


async def test_a_shop_runs_out_and_an_undo_restocks_it(server):
    await cast(server)
    await enter(server, "item", "Rope", "price=0, stock=1")
    await server.slash(server.ana, "freakfest buy", item="Rope")
    assert "sold out" in await server.refused(server.ben, "freakfest buy", item="Rope")
    await undo(server)
    assert "1 left" in said(await server.slash(server.ben, "freakfest catalog", kind="item"))


async def test_hidden_examples_are_not_offered_and_those_in_use_still_work(server):
    await cast(server)
    await give(server, "Ana", "Baseball Bat")
    await server.slash(server.mod, "setup", examples=False)
    assert "Machete" not in said(await server.slash(server.ben, "freakfest catalog", kind="weapon"))
    assert "Medic" not in await server.suggestions(server.ana, "freakfest rank", "name")
    assert await server.suggestions(server.mod, "mod give", "item") == []
    await fight(server, server.ana, server.ben)
    assert await server.suggestions(server.mod, "mod add", "npc") == []
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="bat", dice=[12])
    await server.slash(server.ben, "freakfest react", choice="none")
    assert (await server.seats())["Ben"]["health"] == 16


async def test_a_confiscation_from_all_has_one_undo(server):
    await cast(server)
    await give(server, "Ana", "Brick x2, Bandage")
    await give(server, "Ben", "Pistol")
    await rule(server, "all", "confiscate", "weapons")
    assert await gear(server, "Ana") == ["Brick (confiscated)", "Brick (confiscated)", "Bandage"]
    assert await gear(server, "Ben") == ["Pistol (confiscated)"]
    await undo(server)
    await rule(server, "Ana, Ben", "confiscate", "bandage, machete")
    assert await gear(server, "Ana") + await gear(server, "Ben") == [
        "Brick",
        "Brick",
        "Bandage (confiscated)",
        "Pistol",
    ]
    options = {"character": "all", "change": "confiscate", "what": "Machete"}
    assert "nothing of that kind" in await server.refused(server.mod, "mod sheet", **options)


async def test_a_search_and_its_return_are_told_once_and_truly(server):
    await cast(server)
    await server.freak_sheet(server.member("Cy"))
    await enter(server, "item", "Vest", "armour=2")
    await give(server, "Ana, Cy", "Vest, Pistol")
    assert "works while it is carried" in await server.refused(server.ana, "freakfest use", item="Vest")
    await fight(server, server.ana, server.ben)

    def heard(words):
        return "\n".join(map(plain, server.public())).count(words)

    await rule(server, "all", "confiscate", "weapons, vest")
    assert heard("searches everyone, and confiscates any weapons and Vest") == 1 and not heard("see <#")
    assert "armour" not in said(await server.slash(server.ana, "character show"))
    await rule(server, "all", "recover", "weapons")
    assert await gear(server, "Cy") == ["Vest (confiscated)", "Pistol"] and heard("Ana gets Pistol back") == 1
    await undo(server)
    assert heard("undoes") == 1 and await gear(server, "Cy") == ["Vest (confiscated)", "Pistol (confiscated)"]
    await server.slash(server.mod, "mod damage", targets="Ana, Cy", amount="3")
    assert heard("deals 3 damage") == heard("Cy takes 3 damage") == 1
    offer = await server.slash(server.mod, "mod give", character="all", item="Brick")
    await server.click(server.mod, "Undo", offer)
    assert heard("undoes") == 2 and "Brick" not in await gear(server, "Cy")


async def test_a_secret_note_that_is_used_in_a_fight_waits_for_a_private_answer(server):
    await cast(server)
    await enter(server, "item", "Idol", "secret=yes, note=Summons Zorgoth")
    await give(server, "Ana", "Idol")
    await fight(server, server.ana, server.ben)
    await server.slash(server.ana, "freakfest use", item="Idol")
    await server.slash(server.mod, "mod end")
    form = await server.click(server.mod, "Reply", await server.slash(server.mod, "inbox"))
    assert "Summons Zorgoth" in str(form.modal) and "In the channel" not in str(form.modal)
    await server.fill(server.mod, form, words="It stirs", where=["privately"])
    assert not any("Zorgoth" in plain(it) or "stirs" in plain(it) for it in server.public())


async def test_an_entry_that_another_needs_is_not_deleted(server):
    await enter(server, "item", "Rounds", "charges=6")
    await enter(server, "weapon", "Gun", "kind=ranged, ammo=Rounds")
    refusal = await server.refused(server.mod, "mod catalog", kind="item", name="Rounds", delete=True)
    assert refusal == "Rounds cannot be deleted: Gun uses it as ammo."
