"""What /play lists and offers, and that its buttons do what the commands do."""

import pytest

from bot.referee.caller import Caller
from bot.services.freakfest import downtime
from bot.services.play import possible
from bot.store.characters import CharacterRow
from bot.views.cards import button
from bot.views.home import Awaited, Home, awaited_page, digest, home_card
from rules.refusal import Refusal
from tests.bot.cogs.play.panels import fits_a_phone, labels, options, press, twice
from tests.support.limits import assert_card_fits
from tests.support.scenes import encounter
from tests.support.server import said

DEEDS = {"Use", "Treat", "Repair", "Hand over", "Drop", "Buy", "Pay", "Take a rank", "Disadvantage"}


async def deeds(server, actor):
    return DEEDS & {*labels(await press(server, actor))}


async def stands(server, actor):
    async with server.env.bot.referee.read(Caller(server.guild.id, 0, actor.id)) as tx:
        sheet = await downtime.as_it_stands(tx, None)
    return sheet.health, sheet.coins, sorted(map(str, sheet.inventory))


async def test_what_waits_is_listed_by_deadline_with_links(server):
    ana, ben, mod = server.ana, server.ben, server.mod
    ring, hall, cup, pit = (server.guild.create_text_channel(name) for name in ("ring", "hall", "cup", "pit"))
    await encounter(server, turn_limit="3d")
    await server.slash(ben, "faceoff challenge", opponent=ana, turn_limit="1h", channel=ring)
    await server.slash(mod, "check", stat="dex", who="Ana", turn_limit="1d", channel=hall)
    await server.slash(mod, "tournament start", name="Cup", game="duel", channel=cup)
    await server.slash(ben, "duel start", channel=pit)
    await server.slash(ben, "duel start", title="Hush", channel=server.private_channel("den", ben))

    home = await press(server, ana, channel=hall)
    heading, challenge, check, fight, *_ = said(home).splitlines()
    assert heading == "Waiting for you: 3" and fits_a_phone(home)
    assert "Ben challenges you" in challenge and "your roll" in check and "your move" in fight
    assert f"/{server.channel.id}/{server.latest(1)[0].id})" in fight
    everything = said(await server.click(ana, "See all 5", home))
    assert "open to join" in everything and "Cup" in everything and "Hush" not in everything
    assert "Nothing is waiting" in said(await press(server, ben))


async def test_only_what_is_possible_is_offered_and_each_button_does_its_deed_once(server):
    ana, ben, mod = server.ana, server.ben, server.mod
    await server.freak_sheet(ana)
    assert await deeds(server, ana) == {"Take a rank"}
    for name, price in (("Bandage", 4), ("Painkillers", 50)):
        await server.slash(mod, "mod catalog", kind="item", name=name, figures=f"price={price}")
    await server.slash(mod, "mod give", character="Ana", item="20 coins")
    assert await deeds(server, ana) == {"Take a rank", "Buy"}

    shop = await press(server, ana, "Buy")
    assert options(shop, "thing") == ["Bandage · 4 coins"] and options(shop, "count") == list("12345")
    shop = await server.pick(ana, shop, "count", "4")
    await server.restart()
    assert "has changed since" in await twice(server, ana, "Buy", shop)
    assert await stands(server, ana) == (20, 4, ["Bandage"] * 4) and "buys Bandage ×4" in server.last
    assert await deeds(server, ana) == {"Take a rank", "Buy", "Drop"}

    await server.freak_sheet(ben)
    await server.slash(mod, "mod damage", targets="Ben", amount="15")
    assert options(await press(server, ana, "Use"), "target") == ["Ben"]
    await press(server, ana, "Use", "Use")
    await press(server, ana, "Take a rank", ("thing", "Medic"), "Take a rank", "Treat", "Treat")
    await press(server, ana, "Hand over", "Hand over", "Drop", "Drop")
    assert "Undo" in server.buttons
    form = await press(server, ana, "Pay", "Pay")
    assert "has 4" in said(await server.fill(ana, form, amount="5"))
    await server.fill(ana, await press(server, ana, "Pay", "Pay"), amount="3")
    # A Bandage heals 3, and a treatment 3 more and then the 9 that are missing of a pool of 10.
    assert await stands(server, ben) == (20, 3, ["Bandage"])
    assert await stands(server, ana) == (20, 1, ["Bandage (dropped)"])

    stale = await press(server, ben, "Drop")
    await server.slash(mod, "freakfest start")
    await press(server, ben, "Join")
    await press(server, mod, "Add NPC", ("npc", "Prankster"), "Add")
    await server.click(mod, "Begin", await press(server, mod), dice=[19, 2])
    assert await deeds(server, ben) == {"Pay"} and await deeds(server, ana) == {"Take a rank", "Pay"}
    assert "is in an encounter" in said(await server.click(ben, "Drop", stale))


async def test_the_home_keeps_to_the_stock_and_hides_hidden_examples(server):
    ana, mod = server.ana, server.mod
    await server.slash(mod, "setup", examples=False, games="freakfest")
    assert "Medic" not in options(await press(server, ana, "Make a character"), "rank")
    await server.freak_sheet(ana)
    await server.slash(mod, "mod catalog", kind="item", name="Rope", figures="price=1, stock=2")
    await server.slash(mod, "mod give", character="Ana", item="20 coins")
    assert "Medic" not in options(await press(server, ana, "Take a rank"), "thing")
    assert options(await press(server, ana, "Buy"), "count") == ["1", "2"]
    assert "Buy" not in labels(await press(server, ana, "Buy", ("count", "2"), "Buy"))


async def test_a_player_switches_and_sees_only_their_own(server):
    ana = server.ana
    for name in ("Roxy", "Nia"):
        await server.freak_sheet(ana, name)
    panel = await press(server, ana, "Switch")
    assert options(panel, "character") == ["Roxy (Freak Fest)"]
    home = await server.pick(ana, panel, "character", "1")
    assert "Roxy is now your active" in said(home)
    assert "STR +3" in said(await server.click(ana, "Sheet", home))

    async with server.env.bot.referee.read(
        Caller(server.guild.id, 0, server.mod.id, manages_server=True)
    ) as tx:
        with pytest.raises(Refusal, match="not yours"):
            await possible.own(tx, 1)


async def test_a_question_goes_to_the_inbox_and_its_answer_comes_home(server):
    ana, mod = server.ana, server.mod
    for expected in ("owe you 1 answer", "asked that already"):
        form = await press(server, ana, "Ask a moderator")
        assert expected in said(await server.fill(ana, form, post="Is the door locked?"))
    form = await server.click(mod, "Reply", await press(server, mod, "Inbox"))
    await server.fill(mod, form, words="It is.\n" * 30 + "The end.", where=["privately"])
    assert "A moderator answered you" in said(await press(server, ana))
    answer = await press(server, ana, "Answers")
    assert "Is the door locked?" in said(answer) and fits_a_phone(answer)
    assert said(await server.click(ana, "Read all", answer)).endswith("The end.")
    assert "Answers" not in labels(await press(server, server.ben)) and not server.public()


async def test_nothing_is_bought_at_a_price_that_was_not_shown(server):
    ana, mod = server.ana, server.mod
    await server.freak_sheet(ana)
    await server.slash(mod, "mod give", character="Ana", item="20 coins")
    await server.slash(mod, "mod catalog", kind="item", name="Rope", figures="price=1")
    panels = {"Buy": await press(server, ana, "Buy")}
    panels["Take a rank"] = await press(server, ana, "Take a rank", ("thing", "Medic"))
    for (label, panel), kind, name in zip(panels.items(), ("item", "rank"), ("Rope", "Medic"), strict=True):
        await server.slash(mod, "mod catalog", kind=kind, name=name, figures="price=15")
        panels[label] = await server.click(ana, label, panel)
        assert f"price has changed, so nothing was bought: {name} now costs 15" in said(panels[label])
    assert await stands(server, ana) == (20, 20, [])
    await server.click(ana, "Buy", panels["Buy"])
    assert await stands(server, ana) == (20, 5, ["Rope"])


async def test_the_unconscious_are_offered_no_deed_and_the_dead_a_new_character_first(server):
    ana, mod = server.ana, server.mod
    await server.freak_sheet(ana)
    await server.slash(mod, "mod give", character="Ana", item="Bandage, 20 coins")
    await server.slash(mod, "mod damage", targets="Ana", amount="21")
    assert not await deeds(server, ana)
    await server.slash(mod, "mod damage", targets="Ana", amount="40")
    await server.slash(mod, "freakfest start")
    offered = labels(await press(server, ana))
    assert offered[0] == "New character" and not {"Join", *DEEDS} & {*offered}


async def test_a_round_an_npc_a_pause_and_a_stranded_fight_are_each_told_as_they_are(server):
    ana, ben, mod = server.ana, server.ben, server.mod
    hall = server.guild.create_text_channel("hall")
    await server.slash(mod, "setup", house_rules="pace: rounds")
    await encounter(server, npc="Security Guard", auto=False)

    async def home(actor):
        return said(await press(server, actor, channel=hall))

    assert "your move" in await home(ben) and "your move as Security Guard" in await home(mod)
    await server.slash(ben, "freakfest pass")
    assert "your move" not in await home(ben) and "your move" in await home(ana)
    await server.slash(mod, "mod pause")
    assert "paused, and waits for a moderator" in await home(ben) and "your move" not in await home(ana)
    await server.slash(mod, "mod resume")
    await server.env.bot.get_channel(server.channel.id).delete()
    await server.env.settle()
    stranded = await home(ana)
    assert "waits for a moderator" in stranded and "your move" not in stranded and "https" not in stranded


def test_the_fullest_home_fits_discord_and_pages_its_buttons():
    home = Home([CharacterRow(1, 1, 1, "dnd", "Ana", "ana", True, True, "{}")], lines=["🎲" * 500] * 9)
    home.awaited = [Awaited("🎲" * 900, number) for number in range(1000)]
    home.buttons = [button(f"Deed {number}", "deed", number) for number in range(30)]
    pages = [home_card(home, page, "_" * 2000) for page in range(3)]
    for card in (*pages, awaited_page(home, 999), digest(home, "Tavern", home.buttons[0])):
        assert_card_fits(card)
    offered = [it.label for card in pages for row in card.rows for it in row]
    assert {it.label for it in home.buttons} < {*offered} and len(offered) == 34
