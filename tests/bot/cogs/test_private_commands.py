"""Anyone can open the options of a command whose response or follow-up is public."""

import pytest

from tests.bot.cogs.duel.duels import open_duel
from tests.support.awkward import commands
from tests.support.scenes import encounter
from tests.support.server import said, shown

#: Options that can hold what the channel is not told.
SECRET_OPTIONS = {"hide", "hidden", "dc", "blind", "by", "detail", "using", "offense", "stance", "figures"}
#: These have no such option, but take a whole move or act on a hidden NPC.
ALSO_PRIVATE = {"match answer", "match plan", "mod answer", "mod give", "mod sheet", "olympics bonus"}


def answered_privately(result):
    return all(message.flags.ephemeral for message in shown(result))


def test_no_command_that_can_hold_a_secret_is_public(server):
    for name, command in commands(server.env.bot.tree).items():
        if name in ALSO_PRIVATE or SECRET_OPTIONS & {option.name for option in command.parameters}:
            assert not command.extras["public"], name


@pytest.mark.parametrize("hide", [True, False])
async def test_a_declaration_is_answered_the_same_way_whether_or_not_it_hides(server, hide):
    await open_duel(server, {server.ana: "", server.ben: ""})
    result = await server.slash(server.ben, "duel declare", maneuver="feint", hide=hide)
    assert answered_privately(result) and said(result).startswith("-# Your move")
    assert server.public()[-1].interaction_metadata is None and "Choose maneuver" in server.buttons


@pytest.mark.parametrize(
    ("command", "options", "news"),
    [
        ("mod check", {"seat": "Ana", "stat": "strength", "dc": 17}, "asks Ana for a check"),
        ("mod adjust", {"seat": "Prankster", "field": "health", "by": -1, "reason": "x"}, "adjusts"),
        ("mod call", {"seat": "Prankster", "ruling": "give", "detail": "Brick"}, "calls"),
        ("mod answer", {"choice": "pass"}, "answers for Ana"),
        ("mod add", {"npc": "Security Guard", "name": "Stranger", "hidden": True}, "Stranger"),
        ("roll", {"dice": "1d20+7", "secret": True}, "rolls in secret"),
    ],
)
async def test_the_news_of_a_private_command_is_an_ordinary_message(server, command, options, news):
    await encounter(server, "Prankster", hidden=True)
    assert answered_privately(await server.slash(server.mod, command, **options))
    assert news in server.last and server.public()[-1].interaction_metadata is None


async def test_a_public_command_is_answered_by_its_news(server):
    await encounter(server)
    assert "passes" in said(await server.slash(server.ana, "freakfest pass"))
    assert not (await server.slash(server.ana, "roll", dice="1d6")).ephemeral


async def test_the_duel_panel_keeps_its_picks_when_the_maneuver_changes(server):
    await open_duel(server, {server.ana: "", server.ben: "action surge"})
    panel = await server.click(server.ben, "Choose maneuver")
    assert "shown openly" in said(panel)
    for field, value in (("hide", "yes"), ("offense", "1"), ("using", "action surge"), ("*", "feint")):
        panel = await server.pick(server.ben, panel, field, value)
    assert "will be hidden" in said(panel) and "Action Surge" in said(panel)

    await server.click(server.ben, "Confirm", panel, dice=[20, 1])
    assert "Feint" not in server.last


async def test_the_duel_panel_says_which_picks_a_maneuver_has_no_use_for(server):
    await open_duel(server, {server.ana: "", server.ben: ""})
    panel = await server.pick(server.ben, await server.click(server.ben, "Choose maneuver"), "offense", "1")
    assert "cannot use them: offense 1" in said(await server.pick(server.ben, panel, "*", "all-out defense"))
