import discord

from bot.demo.reading import parts
from tests.support.server import said, shown


async def create(server, classes, **options):
    return said(
        await server.slash(server.ana, "character create", name="Mara", **{"class": classes}, **options)
    )


async def edit(server, **options):
    return said(await server.slash(server.ana, "character edit", **options))


async def test_a_name_and_a_class_make_a_sheet_that_follows_the_level(server):
    assert "or a class" in await server.refused(server.ana, "character create", name="Mara")
    sheet = await create(server, "barbarian", level=2, skills="athletics, stealth expertise")
    assert "Filled in from the class" in sheet
    assert "Barbarian 2\nLevel 2 · Medium · AC 13 · HP 23" in sheet
    assert "Saves: STR +4, DEX +1, CON +4, INT −1, WIS +1, CHA +0" in sheet
    assert "⚠️" not in sheet
    sheet = await edit(server, level=6)
    assert "From the class: rage 4, unarmored defense, reckless attack, danger sense, extra attack 1" in sheet
    assert "athletics +5, stealth +7 (expertise)" in sheet
    assert "level 2 → 6; HP 23 → 59" in sheet


async def test_what_the_player_writes_wins_and_can_be_given_back_to_the_class(server):
    await create(server, "barbarian 5", features="rage 9, -danger sense", saves="wis, -str, con +9")
    sheet = await edit(server, level=6)
    assert "From the class: unarmored defense, reckless attack, extra attack 1\n" in sheet
    assert "Features: rage 9" in sheet
    assert "STR +2, DEX +1, CON +9 📌, INT −1, WIS +4" in sheet
    sheet = await edit(server, features="rage, danger sense", saves="none", skills="stealth +1")
    assert (
        "From the class: rage 4, unarmored defense, reckless attack, danger sense, extra attack 1\n" in sheet
    )
    assert "STR +5, DEX +1, CON +5, INT −1, WIS +1" in sheet
    assert "Skills: stealth +4" in await edit(server, skills="stealth")
    assert "From the class" not in await edit(server, **{"class": "none"})


async def test_several_classes_set_the_level_and_say_what_is_left_to_the_player(server):
    sheet = await create(server, "paladin 6 (oath of glory), sorcerer 3")
    assert "Level 9" in sheet
    assert "Metamagic" in sheet
    assert "come to level 9, not 10" in await server.refused(server.ana, "character edit", level=10)
    assert "comes with divine smite" in await server.refused(server.ana, "character edit", features="-slots")
    assert await server.suggestions(server.ana, "character edit", "class", "paladin 6, sor") == [
        "paladin 6, sorcerer"
    ]


async def test_with_both_kinds_of_sheet_a_class_goes_to_the_game_that_has_it(server):
    await server.dnd_sheet(server.ana, level=5)
    await server.freak_sheet(server.ana)
    assert "class none → rogue 5" in await edit(server, **{"class": "rogue"})
    assert "class none → Jock" in await edit(server, **{"class": "jock"})


async def test_a_class_waits_for_approval_with_all_that_it_gives(server):
    await create(server, "fighter")
    await server.slash(server.mod, "setup", approval=True)
    assert "From the class" not in await edit(server, level=5)
    await server.slash(server.mod, "mod approve", character="Mara")
    assert "fighter extra attack 1" in said(await server.slash(server.ana, "character show"))


async def test_a_monks_hit_points_and_armor_class_follow_unless_they_are_typed(server):
    assert "AC 14 · HP 21" in await create(server, "monk 3")
    assert "HP 21 → 39" in await edit(server, level=6)
    assert "AC 14 → 16; HP 39 → 51" in await edit(server, dexterity=18, constitution=16)
    await edit(server, hp=44)
    sheet = await edit(server, level=7, bonuses="ac +1")
    assert "AC 17 · HP 44 📌" in sheet and "HP would be 59" in sheet
    assert await server.suggestions(server.ana, "character edit", "free") == ["all", "HP"]
    sheet = await edit(server, free="hp")
    assert "HP 44 → 59" in sheet and "📌" not in sheet


async def test_a_draconic_sorcerer_a_primal_champion_and_the_rules_of_2024(server):
    assert "AC 14 · HP 37" in await create(server, "draconic sorcerer 5")
    assert "AC 13 · HP 37" in await edit(server, rules="2024")
    await server.slash(server.ana, "character delete", name="Mara")
    assert "STR 19 (+4) · DEX 13 (+1)\nCON 18 (+4)" in await create(server, "barbarian 20")


def offers(result):
    return [select.placeholder for select in parts(shown(result)[-1], discord.SelectMenu)]


async def test_what_is_left_to_choose_is_offered_by_select_and_outlives_a_restart(server):
    ana = server.ana
    card = await server.slash(ana, "character create", name="Mara", **{"class": "halfling rogue 3"})
    assert (offers(card), "Small" in said(card)) == (["Choose 4 skills"], True)
    await server.restart()
    card = await server.pick(ana, card, "skills", "stealth", "perception", "deception", "insight")
    assert offers(card) == ["Choose expertise in 2 skills"]
    card = await server.pick(ana, card, "expertise", "stealth", "insight")
    assert (offers(card), "stealth +4 → +6" in said(card)) == ([], True)

    card = await server.slash(ana, "character edit", level=4)
    again = await server.slash(ana, "character show")
    assert offers(card) == offers(again) == ["Score increase (1 left)"]
    assert offers(await server.slash(server.mod, "character show", player=ana)) == []
    card = await server.pick(ana, card, "increase0", "dexterity dexterity")
    assert "dexterity 15 → 17" in said(card) and "AC 13 → 14" in said(card)
    assert "has changed since" in said(await server.pick(ana, again, "increase0", "dexterity dexterity"))
    await server.click(ana, "Undo", card)
    assert "DEX 15" in said(await server.slash(ana, "character show"))


async def test_choices_wait_for_approval_with_the_level_that_brought_them(server):
    await create(server, "fighter 3", skills="athletics, survival")
    await server.slash(server.mod, "setup", approval=True)
    card = await server.slash(server.ana, "character edit", level=4)
    card = await server.pick(server.ana, card, "increase0", "strength constitution")
    assert (offers(card), "STR 15" in said(card)) == ([], True)
    await server.slash(server.mod, "mod approve", character="Mara")
    assert "STR 16 (+3) · DEX 13 (+1)\nCON 15" in said(await server.slash(server.ana, "character show"))


async def test_a_check_has_all_that_the_class_does_to_it(server):
    async def rolled(stat, face):
        await server.slash(server.ana, "check", stat=stat, dice=[face])
        return server.last

    await create(server, "rogue 11", skills="stealth expertise")
    assert "+ 8 Reliable Talent = 20" in await rolled("stealth", 2)
    await edit(server, **{"class": "bard 5"}, strength=10)
    assert "= 11" in await rolled("strength", 10)
    await edit(server, **{"class": "paladin 6"}, charisma=14, wisdom=10)
    assert "= 15" in await rolled("wis save", 10)


async def test_so_has_a_roll(server):
    await create(server, "rogue 11", skills="stealth expertise")
    server.die.load(2)
    await server.ana.slash(server.channel, "roll", dice="stealth")
    assert "2→10" in server.last and "= 20" in server.last
    assert "20" in said(await server.slash(server.ana, "odds", dice="stealth"))


async def test_what_a_species_or_a_feature_does_not_do_is_said(server):
    sheet = await create(server, "hill dwarf cleric 5", features="alert, tough")
    assert ("hill dwarf, sets only the size" in sheet, "⚠️" in sheet) == (True, False)
    sheet = await edit(server, features="keen nose", **{"class": "gnome cleric 5"})
    assert "gnome, sets only the size" in sheet
    assert "give that in bonuses" in sheet
