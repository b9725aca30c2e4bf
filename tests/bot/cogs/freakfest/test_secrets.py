"""What a character holds in secret is not told to the channel, in words or by the options of a command."""

import pytest

from tests.bot.cogs.freakfest.season import fight, gear, give, health, rule
from tests.support.server import plain, said, shown


@pytest.fixture
async def holder(server):
    """Ana's class became a secret after she chose it. She has a secret rank, and two secret items."""
    for kind, name, figures in (
        ("class", "Zyxclass", "health=40, damage_reduction=50"),
        ("rank", "Zyxrank 1", "secret=yes"),
        ("item", "Zyxelixir", "heals=2, secret=yes"),
    ):
        await server.slash(server.mod, "mod catalog", kind=kind, name=name, figures=figures)
    await server.freak_sheet(server.ana, **{"class": "Zyxclass"})
    await server.freak_sheet(server.ben)
    await server.slash(server.mod, "mod catalog", kind="class", name="Zyxclass", figures="secret=yes")
    await rule(server, "Ana", "add rank", "Zyxrank 1")
    await give(server, "Ana", "Zyxelixir x2")
    await server.slash(server.mod, "mod damage", targets="Ana, Ben", amount="8")
    yield server.ana
    assert not [text for text in map(plain, server.public()) if "zyx" in text.lower()]


async def history(server, player):
    return said(await server.slash(player, "character history"))


async def test_a_secret_class_spares_damage_without_its_name(server, holder):
    assert "Ana takes 4 damage (8 − 4 toughness)" in server.last
    await rule(server, "Ana", "remove rank", "zyxrank 01")
    assert "takes the rank [secret] from Ana" in server.last


@pytest.mark.parametrize("item", ["Zyxelixir", "Bandage"])
@pytest.mark.parametrize(
    ("command", "options", "news"),
    [
        ("hand", {"target": "Ben"}, "Ana hands {} to Ben."),
        ("drop", {}, "Ana drops {}."),
        ("use", {"target": "Ben"}, "Ana uses {} on Ben."),
        ("treat", {"target": "Ben"}, "Ana treats Ben with {} ("),
    ],
)
async def test_gear_is_used_in_the_same_way_whether_or_not_it_is_secret(
    server, holder, command, options, news, item
):
    await rule(server, "Ana", "medic")
    await give(server, "Ana", "Bandage")
    result = await server.slash(holder, f"freakfest {command}", item=item, **options)
    assert all(message.flags.ephemeral for message in shown(result))
    assert news.format(item.replace("Zyxelixir", "[secret]")) in server.last
    assert server.public()[-1].interaction_metadata is None
    assert news.format(item) in await history(server, holder)
    assert ("Zyx" in await history(server, server.ben)) == ((command, item) == ("hand", "Zyxelixir"))
    if command == "drop":
        await server.click(holder, "Undo")


async def test_a_medic_does_not_find_a_patients_secret(server, holder):
    await rule(server, "Ben", "medic")
    for options in {}, {"item": "Zyx"}:
        assert "Zyxelixir" not in await server.refused(server.ben, "freakfest treat", target="Ana", **options)
    assert await gear(server, "Ana") == ["Zyxelixir"] * 2 and await health(server, "Ana") == 16


async def test_a_sheet_shown_to_the_channel_has_no_secret(server, holder):
    for viewer in holder, server.mod:
        assert "Zyxelixir ×2" in said(await server.slash(viewer, "character show", name="Ana"))
        await server.slash(viewer, "character show", name="Ana", public=True)
        assert "Zyx" not in server.last and ("Gear: none" in server.last) == (viewer is holder)
    assert "Zyx" not in said(await server.slash(server.ben, "character show", name="Ana"))


async def test_a_player_keeps_a_secret_class_but_cannot_take_one(server, holder):
    for typed in "Zyxclass", "Qqqq":
        assert "Choose Jock or Nerd." in await server.refused(
            server.ben, "character edit", **{"class": typed}
        )
    assert "Saved" in said(await server.slash(holder, "character edit", health=40, **{"class": "zyxclass"}))

    await server.slash(server.mod, "setup", approval=True)
    await server.slash(holder, "character edit", health=20, **{"class": "Jock"})
    await server.slash(holder, "character show", public=True)
    await server.slash(server.mod, "mod approve", character="Ana")
    assert "class [secret] → Jock" in server.last


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("attack", {"target": "Ben", "weapon": "Brick"}),
        ("hand", {"target": "Ben", "item": "Brick"}),
        ("drop", {"item": "Brick"}),
    ],
)
async def test_a_move_that_names_any_gear_is_answered_privately(server, command, options):
    for player in server.ana, server.ben:
        await server.freak_sheet(player)
    await give(server, "Ana", "Brick")
    await fight(server, server.ana, server.ben)
    before = len(server.public())
    result = await server.slash(server.ana, f"freakfest {command}", **options)
    news = server.public()[before:]
    assert all(message.flags.ephemeral for message in shown(result))
    assert "Brick" in plain(news[0]) and all(message.interaction_metadata is None for message in news)


@pytest.mark.parametrize("order", [1, -1])
async def test_an_open_item_cannot_cure_a_secret_condition(server, order):
    first, second = [
        {"kind": "condition", "name": "Lycanthropy", "figures": "secret=yes"},
        {"kind": "item", "name": "Wolfsbane", "figures": "cures=Lycanthropy"},
    ][::order]
    await server.slash(server.mod, "mod catalog", **first)
    assert "give that secret away" in await server.refused(server.mod, "mod catalog", **second)


async def test_a_gift_to_all_tells_of_no_private_death(server):
    for player in (server.ana, server.ben):
        await server.freak_sheet(player)
    den = server.private_channel("den", server.ben)
    await server.slash(server.mod, "mod damage", targets="Ben", amount="40", channel=den)
    await server.slash(server.mod, "mod give", character="all", item="Brick")
    assert "gives Brick to everyone" in server.last and "Ana" not in server.last
