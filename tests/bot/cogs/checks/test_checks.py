import pytest

from bot.cogs.checks import messages
from bot.referee.caller import Caller
from bot.services.checks import rolling
from bot.services.checks.state import Check, Part, Verdict
from rules.entries import Change, Sum, Term
from rules.freakfest.loot import Gift
from tests.bot.cogs.checks.sheets import call, now_reads, party, private_thread, stored
from tests.support.channels import messages_sent, refuse
from tests.support.limits import assert_card_fits
from tests.support.scenes import HOUR, encounter, health, log_channel
from tests.support.server import plain, said, shown


async def test_ones_own_roll_goes_by_wounds_class_and_house_rules(server):
    await server.freak_sheet(server.ana, **{"class": "Jock"})
    await server.slash(server.mod, "mod sheet", character="Ana", change="damage", amount=20)
    await server.slash(server.ana, "check", stat="str", dc=13, dice=[11], post="I heave.")
    assert "Ana rolls 13 for strength: success" in server.last and "I heave." in server.last
    assert "d20 11 + 3 STR − 1 Weakened = 13 · DC 13" in server.last
    await server.slash(server.ana, "check", stat="perception", dice=[11])
    assert "d20 11 + 1 INT = 12" in server.last and "House rule" in server.last
    await server.slash(server.ana, "check", stat="social", dice=[17, 4])
    assert "Ana rolls 4 for social" in server.last
    assert "has no stealth" in await server.refused(server.ana, "check", stat="stealth")


async def test_a_dnd_sheet_adds_its_skills_and_saves(server):
    await server.freak_sheet(server.ana, "Freak")
    await server.dnd_sheet(server.ana, constitution=14, level=5, features="con saves", skills="sailing +6")
    for stat, total in (("con save", 15), ("con", 12), ("sailing", 16), ("int", 10)):
        await server.slash(server.ana, "check", stat=stat, dice=[10])
        assert f"Ana rolls {total} " in server.last
    await server.slash(server.ana, "check", stat="strength", kind="Freak Fest", dice=[10])
    assert "Freak rolls 13" in server.last
    await server.slash(server.ana, "character use", name="Freak")
    await server.slash(server.ana, "check", stat="dex", dice=[10])
    assert "Freak rolls 12" in server.last


async def test_bad_calls_are_refused_with_their_cause(server):
    await party(server)
    for actor, options, cause in (
        (server.ana, {"who": "Ben"}, "Only a moderator"),
        (server.ana, {"dc": 1, "reward": "50 coins"}, "Only a moderator"),
        (server.ana, {"against": "Ana"}, "someone else"),
        (server.ana, {"against": "Ben", "dc": 5}, "takes no dc"),
        (server.mod, {}, "You have no character"),
        (server.mod, {"who": "Ana, Zed"}, "Zed"),
        (server.mod, {"who": ","}, "Nobody"),
        (server.mod, {"who": "Ana", "damage": "3"}, "give a dc"),
        (server.mod, {"who": "Ana", "dc": 9, "damage": "-3"}, "Damage must be"),
    ):
        assert cause in await server.refused(actor, "check", stat="dex", **options)


async def test_a_group_check_is_one_card_that_fills_in_across_a_restart(server):
    await party(server)
    called = await server.slash(
        server.mod, "check", stat="dex", who="Ana, Ben", dc=17, damage="1d6", reward="Bandage x2, 5 coins"
    )
    card, count = server.public()[-1], len(server.public())
    assert all(message.flags.ephemeral for message in shown(called)) and card.interaction_metadata is None
    assert set(map(int, messages_sent(server)[-2]["allowed_mentions"]["users"])) == {
        server.ana.id,
        server.ben.id,
    }

    await server.click(server.ben, "Roll", card, dice=[9, 4])
    assert "Ben rolls 11: failure · takes 4 damage · 20 → 16" in server.last
    assert "already rolled" in said(await server.click(server.ben, "Roll", card))
    assert "not for you" in said(await server.click(server.mod, "Roll", card))
    for label in ("Close", "Roll for the missing"):
        assert "Only a moderator" in said(await server.click(server.ana, label, card))
    assert "DC" not in server.last + said(await server.click(server.ana, "Details", card))
    assert "DC 17" in said(await server.click(server.mod, "Details", card))

    await server.restart()
    await server.click(server.ana, "Roll", card, dice=[15])
    assert "gets Bandage ×2 and 5 coins" in server.last and "1 passed, 1 failed" in server.last
    assert server.buttons == ["Details"] and len(server.public()) == count
    assert await stored(server) == {"Ana": (20, ["Bandage", "Bandage"], 5), "Ben": (16, [], 0)}


async def test_the_unconscious_are_not_asked_and_a_moderator_rolls_for_the_missing_or_closes(server):
    await party(server)
    await server.slash(server.mod, "mod sheet", character="Ben", change="damage", amount=20)
    assert "Ben is unconscious" in await server.refused(server.ben, "check", stat="dex")
    card = await call(server, who=f"<@{server.ana.id}> <@{server.ben.id}>", dc=10, damage="2")
    assert "Could not roll: Ben (unconscious)" in server.last and f"<@{server.ben.id}>" not in server.last
    await server.click(server.mod, "Roll for the missing", card, dice=[1])
    assert "rolled for them" in server.last and "Closed: 1 failed" in server.last

    card = await call(server, who="anyone", dc=10, damage="2")
    assert "Ben is unconscious" in said(await server.click(server.ben, "Roll", card))
    await server.click(server.mod, "Close", card)
    assert "nobody rolled" in server.last and (await stored(server))["Ana"][0] == 18


async def test_an_opposed_check_waits_for_the_opponent(server):
    await party(server)
    await server.slash(server.ana, "check", stat="str", against="Ben", against_stat="dex", dice=[10])
    assert f"Waiting for <@{server.ben.id}>" in server.last
    await server.click(server.ben, "Roll", dice=[12])
    assert "Ana rolls 13: failure" in server.last and "Ben rolls 14: success" in server.last

    card = await call(server, who="Ana", against="Ben", damage="3")
    await server.click(server.ben, "Roll", card, dice=[8])
    await server.click(server.ana, "Roll", card, dice=[8])
    assert server.last.count(": tie") == 2 and "damage" not in server.last


async def test_a_fight_goes_on_beside_a_check_and_takes_its_damage(server):
    await encounter(server)
    prompt = server.public()[-1]
    await server.slash(server.mod, "mod damage", targets="Ben", amount="13")
    card = await call(server, dc=10, damage="2")
    await server.slash(server.ana, "freakfest pass")
    await server.click(server.ben, "Roll", card, dice=[8])
    assert "d20 8 + 2 DEX − 1 Weakened = 9" in now_reads(server, card) and prompt.id != card.id
    assert await health(server) == {"Ana": 20, "Ben": 5} and await server.waiting() == ("Ben", "action")


async def test_the_clock_rolls_for_the_missing_and_does_not_count_downtime(server):
    await party(server)
    await server.slash(server.mod, "setup", turn_limit="1h")
    card = await call(server, dc=10, damage="2")
    await server.click(server.ana, "Roll", card, dice=[15])
    await server.restart(after=5 * HOUR)
    assert "Waiting for" in server.last
    server.die.load(1)
    await server.env.advance_time(HOUR + 1)
    assert "1 passed, 1 failed" in server.last and (await stored(server))["Ben"][0] == 18


async def test_a_deleted_card_comes_back_and_a_failed_edit_loses_nothing(server):
    await party(server)
    card = await call(server, dc=10)
    await card.delete()
    await server.env.settle()
    again = server.public()[-1]
    assert again.id != card.id and "Roll" in server.buttons

    server.env.inject_error("POST", "/interactions/*/callback", status=500, times=1)
    server.env.inject_error("PATCH", f"/channels/{server.channel.id}/messages/*", status=500, times=1)
    assert "Ana rolls 17" in said(await server.click(server.ana, "Roll", again, dice=[15]))
    await server.env.advance_time(11)
    assert "Ana rolls 17" in now_reads(server, again)

    # As after a crash between the roll's transaction and the edit.
    ben = Caller(server.guild.id, 0, server.ben.id)
    await server.env.bot.jobs.run(ben, rolling.Rolling(check_id=1, occasion=rolling.Occasion.ROLL))
    await server.restart()
    assert "Ben rolls" in now_reads(server, again)


@pytest.mark.parametrize("has_log", [False, True])
async def test_a_blind_result_reaches_a_moderator_and_nobody_else(server, has_log):
    await party(server)
    log = await log_channel(server) if has_log else None
    card = await call(server, who="Ana", dc=12, blind=True)
    pressed = await server.click(server.ana, "Roll", card, dice=[17])
    seen = now_reads(server, card) + said(pressed) + said(await server.click(server.ana, "Details", card))
    assert "rolls, blind" in seen and "19" not in seen and "success" not in seen and "passed" not in seen
    if log:
        assert "d20 17 + 2 DEX = 19" in plain(server.public(log)[-1])
    else:
        assert f"<@{server.mod.id}> A blind check is in" in server.last
        assert "Ana rolls 19: success" in said(await server.click(server.mod, "Details"))
        await server.slash(server.ben, "check", stat="dex", blind=True, dice=[5])
        assert "A blind check is in" in server.last and messages_sent(server)[-2]["allowed_mentions"]["users"]


@pytest.mark.parametrize(("size", "name"), [(25, "Player"), (25, "_" * 30), (100, "😀" * 30)])
@pytest.mark.parametrize("rolled", [0, 0.5, 1])
def test_a_crowd_fits_one_card(size, name, rolled):
    parts = [Part(f"{name}{n:02}", 2**62 + n, n, "freakfest") for n in range(size)]
    for part in parts[: int(size * rolled)]:
        part.roll, part.verdict = Sum.of(20, (9,), Term(2, "DEX"), Term(-1, "Weakened")), Verdict.FAILURE
        part.damage, part.change = Sum.of(0, (), Term(4, "1d6")), Change("", "Health", 9, 5, "Weakened")
    check = Check("perception", 1, 1, 0, parts, is_group=True, dc=15, damage="1d6", reward=Gift(coins=5))
    check.post = "*" * 280
    card = messages.card(check, deadline=2e9)
    assert_card_fits(card)
    assert size > 25 or "\n".join(card.blocks).count("❌") == int(size * rolled)


async def test_the_clock_waits_for_a_card_that_cannot_be_posted(server):
    await party(server)
    fault = refuse(server, server.channel, 403, 50013)
    await server.slash(server.mod, "check", stat="dex", who="all", dc=30, damage="5", turn_limit="10m")
    await server.env.advance_time(HOUR)
    server.env.backend.faults.remove(fault)
    await server.restart()
    assert f"<t:{int(server.env.bot.referee.now()) + 600}:R>" in server.last
    await server.env.advance_time(590)
    assert "Roll" in server.buttons and (await stored(server))["Ana"][0] == 20
    await server.env.advance_time(11)
    assert "2 failed" in server.last and (await stored(server))["Ana"][0] == 15


async def test_the_clock_stops_with_the_time_that_was_left_when_a_card_goes(server):
    await party(server)
    card = await call(server, dc=30, turn_limit="10m")
    await server.env.advance_time(400)
    refuse(server, server.channel, 403, 50013, times=1)
    await card.delete()
    await server.env.settle()
    await server.env.advance_time(201)
    await server.env.advance_time(190)
    assert "Roll" in server.buttons
    await server.env.advance_time(11)
    assert "2 failed" in server.last


async def test_a_blind_check_changes_nothing_until_a_moderator_reveals_it(server):
    await encounter(server)
    card = await call(server, dc=10, damage="3", reward="Rusty Key, 5 coins", blind=True)
    await server.click(server.ana, "Roll", card, dice=[20])
    await server.click(server.ben, "Roll", card, dice=[1])
    alert = server.public()[-1]
    assert f"<@{server.mod.id}>" in plain(alert)
    assert await health(server) == {"Ana": 20, "Ben": 20} and (await stored(server))["Ana"][2] == 0

    assert "Only a moderator" in said(await server.click(server.ana, "Reveal", alert))
    await server.click(server.mod, "Reveal", alert)
    assert await health(server) == {"Ana": 20, "Ben": 17} and (await stored(server))["Ana"][2] == 5
    assert "Ana rolls 22: success" in now_reads(server, card)
    assert "has been revealed" in said(await server.click(server.mod, "Reveal", alert))
    assert await health(server) == {"Ana": 20, "Ben": 17}


async def test_a_card_says_what_was_given_and_a_moderator_hears_of_the_rest(server):
    await party(server)
    await server.slash(server.mod, "mod catalog", kind="item", name="Cursed Idol", figures="secret=yes")
    await server.slash(server.mod, "mod give", character="Ben", item="Brick x23, 999991 coins")
    card = await call(server, who="Ben", dc=1, reward="Bandage, Cursed Idol, 500 coins")
    await server.click(server.ben, "Roll", card)
    assert "gets Bandage and 9 coins · has no room for [secret] and 491 coins" in now_reads(server, card)
    assert f"<@{server.mod.id}> Ben had no room" in server.last
    assert "no room for Cursed Idol and 491 coins" in said(await server.click(server.mod, "Details"))
    assert (await stored(server))["Ben"] == (20, ["Bandage", *["Brick"] * 23], 1_000_000)


async def test_a_plain_roll_leaves_only_its_card(server):
    await party(server)
    count = len(server.channel.history(viewer=server.ana))
    await server.slash(server.ana, "check", stat="dex")
    assert len(server.channel.history(viewer=server.ana)) == count + 1 and "Ana rolls" in server.last


async def test_the_roller_is_not_suggested_as_their_own_opponent(server):
    await party(server)
    assert await server.suggestions(server.ana, "check", "against") == ["Ben"]
    assert await server.suggestions(server.ana, "check", "against", who="Ben") == ["Ana", "Ben"]


async def test_a_group_of_dnd_sheets_rolls_in_a_private_thread(server):
    await server.dnd_sheet(server.ana, constitution=14, level=5, features="con saves")
    await server.dnd_sheet(server.ben, constitution=8)
    thread, outsider = private_thread(server, server.ana, server.ben), server.member("Cy")
    await server.slash(server.mod, "event start", name="Carnival")
    card = await call(server, "con save", "all", thread, dc=15, damage="3", reward="5 coins")
    await server.click(server.ana, "Roll", card, dice=[10])
    assert str(thread.id) not in said(await server.slash(outsider, "event status"))
    await server.click(server.ben, "Roll", card, dice=[10])

    told = now_reads(server, card, thread)
    assert "Ana rolls 15: success · gets 5 coins" in told and "Ben rolls 9: failure · takes 3 damage" in told
    assert "note those yourself" in told
    assert "1 passed" in said(await server.slash(server.ana, "event recap", channel=thread))
    # As when it is archived.
    server.env.bot.get_guild(server.guild.id)._remove_thread(thread)
    assert "no fight or check to show" in said(await server.slash(outsider, "event recap"))


@pytest.mark.parametrize("place", ["card", "copy", "blind"])
async def test_a_press_makes_at_most_one_request_that_counts_against_the_global_limit(server, place):
    await party(server)
    await log_channel(server)
    card = await call(server, dc=10, damage="2", reward="Brick, 5 coins", blind=place == "blind")
    for player, face in ((server.ana, 20), (server.ben, 1)):
        if place == "copy":
            card = await server.click(
                player, "1: dexterity check", await server.slash(player, "event status")
            )
        count = len(server.env.http_requests)
        await server.click(player, "Roll", card, dice=[face])
        paths = [(sent.method, sent.path) for sent in server.env.http_requests[count:]]
        counted = [it for it in paths if not it[1].startswith(("/interactions/", "/webhooks/"))]
        # The last blind roll also calls the moderator to reveal it.
        assert len(counted) <= (place != "card") + (place == "blind" and player is server.ben), paths


@pytest.mark.parametrize("in_a_fight", [False, True])
async def test_dice_that_would_be_a_label_never_pass_for_damage(server, in_a_fight):
    await (encounter if in_a_fight else party)(server)
    assert "3x 1d4" in await server.refused(server.mod, "mod damage", targets="Ben", amount="3 # 1d4")
    terms = {"stat": "dex", "who": "Ben", "dc": 10, "damage": "3 # 1d4"}
    assert "3x 1d4" in await server.refused(server.mod, "check", **terms)
