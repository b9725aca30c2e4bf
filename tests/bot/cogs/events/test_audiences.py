"""What happened keeps the audience that it had, whatever becomes of its channel or its catalog entry."""

import discord
import pytest

from bot.services.admin.forget import forget_user
from tests.bot.cogs.checks.sheets import call, now_reads, party
from tests.support.channels import direct_messages
from tests.support.databases import contents
from tests.support.scenes import encounter, log_channel
from tests.support.server import plain, said

OPEN, CLOSED = (discord.PermissionOverwrite(view_channel=it) for it in (True, False))


@pytest.fixture
async def den(server):
    """A channel that only Ben sees, where he opens a safe in an event. Ana finds a Brick in public."""
    await party(server)
    await server.slash(server.mod, "event start", name="Carnival")
    den = server.private_channel("den", server.ben)
    card = await call(server, who="Ben", dc=1, reward="Ledger", post="A safe.", channel=den)
    await server.click(server.ben, "Roll", card)
    await server.slash(server.mod, "mod give", character="Ana", item="Brick")
    return den


def all_posts(server, channel=None):
    return "\n".join(map(plain, server.public(channel)))


async def delete(server, channel):
    await server.env.bot.get_channel(channel.id).delete()
    await server.env.settle()


async def test_a_recap_for_a_member_role_has_only_what_all_its_readers_could_read(server, den):
    hall = server.private_channel("hall", server.guild.create_role("Members"))
    await server.slash(server.mod, "event end", channel=hall)
    told = all_posts(server, hall)
    assert "Ana: Brick" in told and "Ledger" not in told and "safe" not in told
    assert "Ben: Ledger" in said(await server.slash(server.ben, "event recap"))


async def test_a_deleted_private_channel_stays_private_and_a_deleted_public_one_stays_in(server, den):
    square = server.guild.create_text_channel("square")
    await delete(server, den)
    await delete(server, server.channel)
    told = said(await server.slash(server.ana, "event recap", channel=square))
    assert "Ana: Brick" in told and "Ledger" not in told and "safe" not in told


async def test_a_channel_that_is_hidden_from_the_bot_is_taken_as_open_to_all(server, den):
    hidden = server.private_channel("___hidden___")
    await server.slash(server.mod, "event end", channel=hidden)
    assert "Ana: Brick" in all_posts(server, hidden) and "Ledger" not in all_posts(server, hidden)
    await server.slash(server.ana, "roll", dice="1d6", post=f"Off to <#{hidden.id}>.")
    assert f"<#{hidden.id}>" in server.last


async def test_a_secret_item_stays_secret_when_it_is_used_up_and_its_entry_is_deleted(server):
    await party(server)
    await server.slash(server.mod, "event start", name="Carnival")
    await server.slash(server.mod, "mod catalog", kind="item", name="Elixir", figures="secret=yes, heals=1")
    await server.slash(server.mod, "mod damage", targets="Ben", amount="1")
    card = await call(server, dc=1, reward="Elixir")
    await server.click(server.ben, "Roll", card)
    await server.slash(server.ben, "freakfest use", item="Elixir")
    await server.click(server.mod, "Close", card)
    assert "deleted" in said(
        await server.slash(server.mod, "mod catalog", kind="item", name="Elixir", delete=True)
    )
    told = said(await server.slash(server.ana, "event recap")) + said(
        await server.click(server.ana, "Details", card)
    )
    assert "Ben: [secret]" in told and "Elixir" not in told + now_reads(server, card)


async def test_others_see_a_sheet_as_it_was_before_a_private_fight_and_without_its_gear(server, den):
    await server.slash(server.mod, "freakfest start", channel=den)
    await server.slash(server.ben, "match join", channel=den)
    await server.slash(server.mod, "mod add", npc="Slasher", auto=False, channel=den)
    await server.slash(server.mod, "match begin", channel=den)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="21", channel=den)
    for _ in range(2):
        sheet = said(await server.slash(server.ana, "character show", name="Ben"))
        assert "20/20" in sheet and "Ledger" not in sheet and "oins" not in sheet
        assert "Unhurt (2)" in said(await server.slash(server.ana, "event status"))
        assert "−1/20" in said(await server.slash(server.ben, "character show"))
        await server.slash(server.mod, "mod end", channel=den)
    await server.slash(server.ben, "character show", public=True)
    assert "Ledger" in server.last


async def test_a_gift_typed_in_a_staff_channel_is_not_named_in_a_public_fight(server):
    await encounter(server)
    staff = server.private_channel("staff")
    await server.slash(
        server.mod, "mod give", character="Ben", item="Vial", reason="Ben is the mole", channel=staff
    )
    seen = (
        all_posts(server)
        + said(await server.slash(server.ana, "match log"))
        + str(await server.export(server.ana))
    )
    assert "Vial" not in seen and "mole" not in seen
    history = said(await server.slash(server.ben, "character history"))
    assert "Vial" in history and "mole" not in history


async def test_a_moderators_npc_sheet_is_not_offered_and_its_modifiers_never_show(server):
    await server.dnd_sheet(server.ana)
    await server.dnd_sheet(server.mod, "Ogre", strength=26, npc=True)
    assert "Ogre" not in await server.suggestions(server.ana, "check", "against")
    await server.refused(server.ana, "check", stat="str", against="Ogre", turn_limit="1m")
    await server.slash(server.mod, "check", stat="str", who="Ana", against="Ogre", turn_limit="1m")
    await server.env.advance_time(200)
    assert "Ogre rolls" in all_posts(server) and "+ 8" not in all_posts(server)


async def test_a_log_channel_that_players_can_read_is_refused_and_one_that_opens_gets_nothing(server):
    for open_to_some in (server.channel, server.private_channel("hall", server.guild.create_role("Members"))):
        assert "Players can read" in await server.refused(server.mod, "setup", log_channel=open_to_some)
    log = await log_channel(server)
    channel, before = server.env.bot.get_channel(log.id), all_posts(server, log)
    await channel.set_permissions(channel.guild.default_role, overwrite=OPEN)
    await server.env.settle()

    await server.slash(server.ana, "roll", dice="1d20", secret=True)
    assert all_posts(server, log) == before
    assert "Players can read the log channel" in direct_messages(server, server.guild.owner.id)[0]
    await channel.set_permissions(channel.guild.default_role, overwrite=CLOSED)
    await server.env.settle()
    await server.slash(server.ana, "roll", dice="1d20", secret=True)
    assert all_posts(server, log).count("rolls in secret") == 2


async def test_a_forgotten_users_names_go_from_others_words_in_any_letter_case(server):
    zed = server.member("Zedekiah")
    await server.freak_sheet(zed, "Mara Quill")
    await encounter(server)
    words = "MARA QUILL and zedekiah ran."
    await server.slash(server.ana, "freakfest pass", post=words)
    await server.slash(server.ben, "roll", dice="1d6", post=words)
    await server.slash(server.mod, "mod give", character="Ben", item="Brick", reason=words)
    await forget_user(server.env.bot.referee, zed.id)
    left = str(await contents(server.url)).lower()
    assert "ran." in left and "quill" not in left and "zedekiah" not in left


async def test_a_former_name_is_forgotten_too(server):
    await server.freak_sheet(server.ana, "Mara Quill")
    await server.freak_sheet(server.ben)
    await server.slash(server.mod, "mod give", character="all", item="Brick")
    await server.slash(server.ana, "character edit", new_name="Nova Reed")
    await forget_user(server.env.bot.referee, server.ana.id)
    assert "Quill" not in str(await contents(server.url))


async def test_a_fight_that_is_moved_into_the_open_keeps_its_earlier_steps_private(server, den):
    await server.slash(server.mod, "freakfest start", channel=den)
    await server.slash(server.ben, "match join", channel=den)
    await server.slash(server.mod, "mod add", npc="Slasher", auto=False, channel=den)
    await server.slash(server.mod, "match begin", channel=den, dice=[20, 1])
    await server.slash(server.mod, "mod damage", targets="Ben", amount="1", reason="The mole", channel=den)
    await server.slash(server.mod, "mod move", match="1")
    assert "mole" not in said(await server.slash(server.ana, "match log")) + str(
        await server.export(server.ana)
    )
    assert "mole" in said(await server.slash(server.ben, "match log"))


async def test_gear_gained_before_a_move_into_the_open_is_not_in_the_summary(server, den):
    await server.slash(server.mod, "freakfest start", channel=den)
    await server.slash(server.ben, "match join", channel=den)
    await server.slash(server.mod, "mod add", npc="Slasher", auto=False, channel=den)
    await server.slash(server.mod, "match begin", channel=den)
    await server.slash(server.mod, "mod give", character="Ben", item="Pistol", channel=den)
    await server.slash(server.mod, "mod move", match="1")
    await server.slash(server.mod, "mod end")
    assert "Summary" in server.last and "Pistol" not in server.last + str(await server.export(server.ana))
    assert "Ben’s Pistol" in said(await server.slash(server.mod, "match log"))


async def test_a_log_channel_that_lets_in_one_player_is_refused(server):
    shared, staff = server.private_channel("shared", server.ben), server.private_channel("log", server.mod)
    assert "Players can read" in await server.refused(server.mod, "setup", log_channel=shared)
    assert staff.mention in said(await server.slash(server.mod, "setup", log_channel=staff))


async def test_gear_that_is_taken_from_a_staff_channel_is_not_in_a_public_fights_summary(server):
    await encounter(server)
    staff = server.private_channel("staff")
    await server.slash(
        server.mod, "mod sheet", character="Ana", change="take", what="Baseball Bat", channel=staff
    )
    await server.slash(server.mod, "mod end")
    assert "Summary" in server.last and "Baseball Bat" not in server.last


async def test_a_balance_is_told_to_its_player_alone(server, den):
    await server.slash(server.mod, "mod catalog", kind="item", name="Rope", figures="price=3")
    await server.slash(server.mod, "mod give", character="Ben", item="500 coins", channel=den)
    assert "499 coins left" in said(await server.slash(server.ben, "freakfest pay", target="Ana", amount=1))
    assert "496 coins left" in said(await server.slash(server.ben, "freakfest buy", item="Rope"))
    assert "49" not in "".join(map(plain, server.latest(2)))
    assert "Coins 499 → 496" in said(await server.slash(server.ben, "character history"))


async def test_a_refusal_does_not_tell_of_a_private_death(server, den):
    await server.slash(server.mod, "mod damage", targets="Ben", amount="40", channel=den)
    assert "dead" not in await server.refused(server.ana, "freakfest hand", item="Brick", target="Ben")


async def test_a_reward_stays_secret_whatever_becomes_of_its_entry_during_the_check(server):
    await party(server)
    await server.slash(server.mod, "mod catalog", kind="item", name="Gem", figures="heals=1")
    card = await call(server, dc=1, reward="Gem")
    await server.slash(server.mod, "mod catalog", kind="item", name="Gem", figures="secret=yes")
    assert "reward of a check" in await server.refused(
        server.mod, "mod catalog", kind="item", name="Gem", delete=True
    )
    await server.click(server.ben, "Roll", card)
    assert "gets [secret]" in now_reads(server, card)


async def test_an_unrevealed_check_is_listed_and_its_outcome_belongs_to_its_own_event(server):
    await party(server)
    await server.slash(server.mod, "event start", name="One")
    await server.click(server.ana, "Roll", await call(server, who="Ana", dc=1, reward="Brick", blind=True))
    await server.env.advance_time(60)
    await server.slash(server.mod, "event end")
    await server.slash(server.mod, "event start", name="Two")
    assert "No fight or check is open" in said(await server.slash(server.ana, "event status"))
    status = await server.slash(server.mod, "event status")
    await server.click(
        server.mod, "Reveal", await server.click(server.mod, "1: blind dexterity check", status)
    )
    assert "Ana" not in said(await server.slash(server.ana, "event recap"))
    assert "Ana: Brick" in said(await server.slash(server.ana, "event recap", event="One"))
