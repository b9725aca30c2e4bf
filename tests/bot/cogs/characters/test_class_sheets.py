from tests.support.server import said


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
    assert "From the class: rage 4, reckless attack, danger sense, extra attack 1\n" in sheet
    assert "athletics +5, stealth +7 (expertise)" in sheet
    assert "HP stays at 23. Average rolls would give 59." in sheet


async def test_what_the_player_writes_wins_and_can_be_given_back_to_the_class(server):
    await create(server, "barbarian 5", features="rage 9, -danger sense", saves="wis, -str, con +9")
    sheet = await edit(server, level=6)
    assert "From the class: reckless attack, extra attack 1\n" in sheet
    assert "Features: rage 9" in sheet
    assert "STR +2, DEX +1, CON +9, INT −1, WIS +4" in sheet
    sheet = await edit(server, features="rage, danger sense", saves="none", skills="stealth +1")
    assert "From the class: rage 4, reckless attack, danger sense, extra attack 1\n" in sheet
    assert "STR +5, DEX +1, CON +5, INT −1, WIS +1" in sheet
    assert "Skills: stealth +4" in await edit(server, skills="stealth")
    assert "From the class" not in await edit(server, **{"class": "none"})


async def test_several_classes_set_the_level_and_say_what_is_left_to_the_player(server):
    sheet = await create(server, "paladin 6 (oath of glory), sorcerer 3")
    assert "Level 9" in sheet
    assert "“oath of glory” adds nothing" in sheet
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
