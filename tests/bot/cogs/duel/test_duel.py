"""Ana and Ben have Vigor 15, Dueling 8 and Defense 3, so an even Attack is 4 offence dice and 7 defence."""

import pytest

from bot.demo.reading import labels_of
from tests.bot.cogs.duel.duels import open_duel
from tests.rules.duel.ring import CRIT, FUMBLE, HIT, MISS
from tests.support.server import plain, said, shown


async def test_the_starter_is_not_seated_and_may_add_npcs_and_begin(server):
    await server.slash(
        server.ana, "duel start", npc="korga", vigor="Modifier", ending="first-blood", fumble=2
    )
    await server.slash(server.ana, "mod add", npc="Squire Tamsin")
    assert {name: seat["vigor"] for name, seat in (await server.seats()).items()} == {
        "Korga the Red": 2 + 3,
        "Squire Tamsin": 2 + 1,
    }
    assert "whoever started" in await server.refused(server.ben, "match begin")
    await server.slash(server.ana, "match begin")
    assert (await server.export())["status"] == "finished"


@pytest.mark.parametrize(
    ("options", "reason"),
    [({"fumble": 3}, "Choose 1 or 2"), ({"ending": "tears"}, "first blood"), ({"npc": "Nobody"}, "Korga")],
)
async def test_a_bad_option_opens_nothing(server, options, reason):
    assert reason in await server.refused(server.ana, "duel start", **options)
    await server.slash(server.ana, "duel start")
    assert server.buttons == ["Join", "Begin", "Side", "Add NPC", "Help"]


async def test_a_round_is_three_taps_and_the_panel_shows_the_pools(server):
    await open_duel(server, {server.ana: "", server.ben: ""})
    panel = await server.click(server.ben, "Choose maneuver")
    panel = await server.pick(server.ben, panel, "*", "committed attack")
    assert shown(panel)[-1].flags.ephemeral
    assert "Offence on Ana: 8 dice\n-# 6 Dueling + 2 Committed Attack\nDefence: 5 dice" in said(panel)
    await server.click(server.ben, "Confirm", panel)
    assert "declares Committed Attack on Ana\n-# dice: 8 offence + 5 defence = 13" in server.last


async def test_the_panel_names_the_rule_that_its_picks_break(server):
    await open_duel(server, {server.ana: "", server.ben: "reckless attack"})
    panel = await server.pick(
        server.ben, await server.click(server.ben, "Choose maneuver"), "*", "all-out attack"
    )
    assert "costs 2 defence dice" in said(await server.pick(server.ben, panel, "using", "reckless attack"))


async def test_an_exchange_shows_both_pools_and_the_result(server):
    await open_duel(server, {server.ana: "extra attack", server.ben: ""})
    await server.slash(server.ben, "duel declare", maneuver="All out defense")
    dice = [CRIT, CRIT, HIT, MISS, FUMBLE, HIT, *[MISS] * 14]
    await server.slash(server.ana, "duel declare", maneuver="attack", offense=3, post="En garde!", dice=dice)
    faces = plain(server.latest(2)[0]).replace("__", "").replace("~~", "")
    for words in ("En garde!", "3 Dueling + 2 Extra Attack", "9 9 6 3 1", "4 hits", "6 3 3 3", "for 3 Vigor"):
        assert words in faces
    assert "8 Dueling + 3 armour + 4 All-Out Defense" in faces
    assert (await server.seats())["Ben"]["vigor"] == 12


async def test_my_view_tells_how_my_own_attack_ended(server):
    await open_duel(server, {server.ana: "", server.ben: ""})
    await server.slash(server.ben, "duel declare", maneuver="attack", offense=2, stance="none")
    dice = [CRIT, *[MISS] * 9, CRIT, HIT, *[MISS] * 10]
    await server.slash(server.ana, "duel declare", maneuver="attack", offense=1, stance="none", dice=dice)
    view = said(await server.click(server.ben, "My view"))
    assert "Ben hits Ana for 3 Vigor · 15 → 12" in view
    assert "Damage is hits − dodges" in view
    assert "Hiding is free" in said(await server.click(server.ben, "Help"))


async def test_the_panel_splits_a_surged_pool_and_aims_a_spell_at_an_ally(server):
    cy = server.member("Cy")
    features = {server.ana: "", server.ben: "", cy: "action surge, slots 4/3/3/3/2/1, empowered spell"}
    await open_duel(server, features, sides={server.ana: "Red", cy: "Red"})
    panel = await server.click(cy, "Choose maneuver")
    panel = await server.pick(cy, panel, "using", "action surge", "spell 6 friendly on Ana")
    panel = await server.pick(cy, panel, "offense", "12")
    assert "Offence on Ben: 12 dice" in said(panel)
    await server.click(cy, "Confirm", panel)
    assert "friendly spell on Ana" in server.last


async def test_a_defender_sees_the_pools_and_the_odds_before_reacting(server):
    await open_duel(server, {server.ana: "", server.ben: ""})
    await server.slash(server.ben, "duel declare", maneuver="attack")
    await server.slash(server.ana, "duel declare", maneuver="all-out attack")
    assert "Ana · attacks with 15 dice" in server.last
    assert "Ben 👈 · defends with 7" in server.last
    assert "Parry, with 11 dice" in said(await server.click(server.ben, "Odds"))
    assert "comes first" in await server.refused(server.ben, "duel declare", maneuver="attack")
    panel = await server.pick(server.ben, await server.click(server.ben, "Dodge"), "dice", "3")
    assert "Defence: 13 dice" in said(panel)


async def test_lists_take_commas_even_within_a_name(server):
    cy = server.member("Cy, the Bold")
    await open_duel(server, {cy: "", server.ana: "", server.ben: "rage, slots 4"})
    assert await server.suggestions(server.ben, "duel declare", "targets", "Ana, cy") == ["Ana, Cy, the Bold"]
    using = "rage defense, spell 1 on Cy, the Bold"
    await server.slash(
        server.ben, "duel declare", maneuver="attack", targets="Cy, the Bold 1, Ana", using=using
    )
    assert "2 offence on Cy, the Bold + 3 offence on Ana + 7 defence" in server.last
    assert "Rage (defence)" in server.last


async def test_an_illegal_declaration_is_refused_with_its_rule(server):
    await open_duel(server, {server.ana: "", server.ben: ""})
    for options, reason in [
        ({"maneuver": "defensive attack", "offense": 3}, "at most a quarter"),
        ({"offense": -1}, "from 0 to 8, not -1"),
        ({"maneuver": "parry"}, "a reaction, not a maneuver"),
        ({"targets": "Ben"}, "cannot target yourself"),
        ({"using": "rage"}, "not on your sheet"),
        ({"maneuver": "committed attack", "stance": "dodge"}, "does not allow a Dodge"),
    ]:
        assert reason in await server.refused(server.ben, "duel declare", **{"maneuver": "attack"} | options)
    assert "not your turn" in await server.refused(server.ana, "duel declare", maneuver="attack")


async def test_a_moderator_sets_conditions_and_dice(server):
    await open_duel(server, {server.ana: "", server.ben: ""})
    await server.slash(server.mod, "mod condition", seat="ben", condition="Stunned")
    await server.slash(server.mod, "mod adjust", seat="Ben", field="defense", by=3, reason="High ground")
    panel = said(await server.click(server.ben, "Choose maneuver"))
    assert "Offence on Ana: 2 dice" in panel
    assert "Defence: 5 dice\n-# 4 Dueling + 3 armour + 3 moderator − 5 stunned" in panel
    await server.slash(server.mod, "mod condition", seat="Ben", condition="stunned", remove=True)
    assert "Defence: 10 dice" in said(await server.click(server.ben, "Choose maneuver"))


async def test_a_moderator_calls_a_reaction_attack(server):
    await open_duel(server, {server.ana: "", server.ben: ""})
    await server.slash(server.mod, "mod call", seat="Ana", ruling="reaction attack", detail="Ben")
    await server.click(server.ana, "Reaction Attack", dice=[CRIT, HIT, MISS, MISS, HIT, *[MISS] * 6])
    assert (await server.seats())["Ben"]["vigor"] == 13
    assert await server.waiting() == ("Ben", "maneuver")


async def test_a_whole_duel_is_played_by_button(server):
    await server.slash(server.ana, "duel start", npc="Korga the Red")
    await server.click(server.ana, "Join")
    await server.click(server.ana, "Begin")
    while server.buttons:
        answer = await server.click(server.ana, server.buttons[0])
        if panels := [message for message in shown(answer) if message.flags.ephemeral]:
            await server.click(server.ana, labels_of(panels[-1])[0], panels[-1])
    assert "hit points after the duel" in "\n".join(map(plain, server.public()))
    assert (await server.export())["status"] == "finished"
