from bot.demo.reading import labels_of, text_of
from rules.tape import Rolled
from tests.support.channels import messages_sent
from tests.support.server import said, shown
from tests.support.stored import recorded


async def whiff(server, *dice, actor=None, **options):
    return await server.slash(actor or server.ana, "whiff", dice=dice, **{"foe": "Orc"} | options)


async def test_all_twenty_results_name_the_fighters(server):
    for face in range(1, 21):
        words = said(await whiff(server, face, you="Kit"))
        assert f"\n-# Kit and Orc both miss: d20 {face}\n" in words
        assert "{" not in words


async def test_you_are_your_active_character_and_the_die_can_be_smaller(server):
    await server.dnd_sheet(server.ana, "Kit")
    await server.slash(server.ana, "whiff", dice=[4], die="D6", post="Steel rings")
    assert "> Steel rings" in server.last
    assert "Cut strap\n-# Kit and the foe both miss: d6 4\nThe foe slices" in server.last
    assert server.buttons == []


async def test_bad_facts_are_refused(server):
    for options, reason in [
        ({"die": "d8"}, "a d6, a d12 or a d20"),
        ({"die": "big"}, "is not a die"),
        ({"damage_die": "7"}, "damage die must have"),
        ({"foe_magic": 99}, "magic bonus must be"),
        ({"foe": "x" * 40}, "32 characters"),
        ({"status": True}, "No whiff effect or question"),
    ]:
        assert reason in await server.refused(server.ana, "whiff", **options)
    assert server.die.rolled == []


async def test_facts_given_as_options_are_not_asked(server):
    for dice, facts, told in [
        (
            (1, 5),
            {"your_helm": True, "foe_helm": False},
            "Orc takes 5 damage\n-# Orc takes it on a bare head: d6 5",
        ),
        ((5,), {"your_hit_dice": 3.0, "foe_hit_dice": 0.5}, "Orc is the one sent reeling"),
        (
            (13, 2),
            {"foe_natural_weapons": True},
            "Orc takes 2 damage\n-# Orc has no weapon to drop, and is hurt instead: d6 2",
        ),
        (
            (20, 3),
            {"your_magic": 1, "foe_magic": 0},
            "weapon holds\n-# it needs 4 or more: d6 3 + 1 magic = 4",
        ),
        ((16, 2, 4), {"ceiling": False, "bystanders": "Cy, Di"}, "come down at Di, as"),
    ]:
        await whiff(server, *dice, **facts)
        assert told in server.last
        assert "?" not in server.last


async def test_unknown_facts_are_asked_one_at_a_time_and_every_die_is_recorded(server):
    first = await whiff(server, 1)
    assert server.last.endswith("Was Ana wearing a helm?")
    await server.click(server.ana, "No helm", dice=[4])
    assert "4 damage" in server.last
    assert server.last.endswith("Was Orc wearing a helm?")
    assert labels_of(shown(first)[0]) == []
    await server.click(server.mod, "Helm")
    assert server.buttons == []
    assert [row[3] for row in await recorded(server)] == [[Rolled(20, 1, "Ana")], [Rolled(6, 4, "Ana")]]


async def test_a_choice_outlives_a_restart_and_is_not_a_bystanders(server):
    await whiff(server, 10, damage_die="d8")
    assert server.buttons == ["Swing", "Hold back", "Reroll"]
    await server.restart()
    assert "Only whoever rolled" in said(await server.click(server.ben, "Swing"))
    await server.click(server.ana, "Swing", dice=[2, 7])
    assert "7 damage" in server.last


async def test_a_moderators_reroll_stays_the_players_whiff(server):
    await whiff(server, 3)
    await server.click(server.mod, "Reroll", dice=[7])
    await server.click(server.ana, "Spit it out")
    assert "Ana has +4 to hit Orc (1 more round)" in server.last


async def test_effects_count_down_in_their_own_channel_and_each_round_counts_once(server):
    older = await whiff(server, 17, 2)
    await whiff(server, 16, 1, ceiling=True)
    await whiff(server, 4, channel=server.guild.create_text_channel("yard"))
    assert "Only a moderator" in said(await server.click(server.ben, "Next round"))
    await server.click(server.ana, "Next round")
    assert "Ana's weapon falls" in server.last
    assert "earlier round" in said(await server.click(server.ana, "Next round", older))
    assert "glow: AC 4 worse (1 more round)" in server.last
    await server.restart()
    await server.click(server.mod, "Next round")
    assert "The glow fades" in server.last
    assert "AC 4 worse (ends this round)" in said(await server.slash(server.ana, "whiff", status=True))
    await server.click(server.mod, "Next round")
    assert server.buttons == []


async def test_an_open_question_moves_on_with_the_round(server):
    await whiff(server, 16, 3)
    await server.click(server.ana, "Next round")
    assert server.buttons == ["Ceiling", "Open sky", "Next round", "End fight"]


async def test_ending_the_fight_clears_it_and_its_buttons_do_not_reach_the_next(server):
    oil = await whiff(server, 9)
    tooth = await whiff(server, 7)
    await whiff(server, 4)
    await server.click(server.ana, "End fight")
    assert "The fight is over" in server.last
    assert "closed" in said(await server.click(server.ana, "Keep it", tooth))
    await whiff(server, 17, 3)
    assert "oil" not in server.last
    assert "earlier round" in said(await server.click(server.ana, "End fight", oil))


async def test_status_brings_back_the_buttons(server):
    await whiff(server, 11)
    status = await whiff(server, status=True)
    assert status.ephemeral
    assert [labels_of(message) for message in shown(status)] == [["Wipe eyes"], ["End fight"]]
    await server.click(server.ana, "Wipe eyes", shown(status)[0])
    assert "wiping away grit" in server.last


async def test_sparks_after_oil_call_the_moderators(server):
    judges = server.guild.create_role("Judges")
    await server.slash(server.mod, "setup", moderator_role=judges)
    await whiff(server, 9)
    assert f"<@&{judges.id}>" in text_of(shown(await whiff(server, 8))[0])
    (call,) = messages_sent(server)
    assert call["allowed_mentions"]["roles"] == [judges.id] and "Sparks" in call["content"]


async def test_a_freak_fest_encounter_whiffs_only_if_it_opts_in(server):
    for actor in (server.ana, server.ben):
        await server.freak_sheet(actor)
    # An unarmed miss hurts the attacker, for a die of its own. The whiff changes no figure.
    for option, dice in [({"whiff": "on"}, [2, 1, 1]), ({}, [2, 1])]:
        await server.slash(server.mod, "freakfest start", **option)
        for actor in (server.ana, server.ben):
            await server.slash(actor, "match join", side=actor.name)
        await server.slash(server.mod, "match begin", dice=[15, 5])
        await server.slash(server.ana, "freakfest attack", target="Ben", dice=[2, 1])
        assert "both miss" not in server.last
        await server.slash(server.ben, "freakfest attack", target="Ana", dice=dice)
        told = [
            "Helms off\n-# Ben and Ana both miss" in server.last,
            "moderator to narrate" in server.last,
        ]
        assert told == [bool(option)] * 2
        assert server.last.count("→") == 1
        await server.slash(server.mod, "mod end")


async def test_a_tooth_is_too_late_two_rounds_on(server):
    await whiff(server, 7)
    await server.click(server.ana, "Next round")
    assert "Spit it out" in server.buttons
    await server.click(server.ana, "Next round")
    assert "too late" in server.last
    assert server.buttons == []
