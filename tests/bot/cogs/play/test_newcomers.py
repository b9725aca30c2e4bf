"""Making a character from /play, the stat budget, and base health above the class's."""

from tests.bot.cogs.play.panels import fits_a_phone, labels, options, press
from tests.support.server import said

STATS = {"strength": "3", "dexterity": "2", "intelligence": "4"}


async def sheet(server, actor):
    return said(await server.slash(actor, "character show"))


async def test_a_newcomer_makes_one_request_with_ranks_and_mends_it_when_it_is_sent_back(server):
    ana, mod = server.ana, server.mod
    await server.slash(mod, "setup", approval=True, games="freakfest", house_rules="stat_budget: 9")
    ranks = [("rank", name) for name in ("Self Defense", "Brawler 01", "Medic")]
    panel = await press(
        server, ana, "Make a character", ("class", "Nerd"), ("disadvantage", "dexterity"), *ranks
    )
    assert "starting rank" not in said(panel)
    panel = await server.pick(ana, panel, "ranks", "Brawler 01", "Medic")
    assert options(panel, "ranks") == ["Medic"] and "2 starting ranks" in said(panel)

    form = await server.click(ana, "Name and stats", panel)
    assert "The three can total 9" in str(form.modal)
    panel = await server.fill(ana, form, name="N_ia: *", **STATS | {"strength": "4"})
    assert "can total 9, class bonus included, and N_ia: ’s total 10" in said(panel).replace("*", "")
    await server.restart()
    form = await server.click(ana, "Name and stats", panel)
    assert "'value': 'N_ia: *'" in str(form.modal)
    home = await server.fill(ana, form, name="Nia", **STATS)
    assert "Nia waits for a moderator" in said(home) and "Take a rank" not in labels(home)

    inbox = await press(server, mod, "Inbox")
    assert "Inbox: 1" in said(inbox) and "Nerd" in said(inbox) and "Medic" in said(inbox)
    await server.slash(mod, "mod approve", character="Nia", reject=True, reason="Too clever")
    home = await press(server, ana)
    assert "Waiting for you: 1" in said(home) and "Too clever" in said(home)
    form = await press(server, ana, "Mend Nia", "Name and stats")
    panel = await server.fill(ana, form, name="Nia", **STATS)
    assert "Change something" in said(panel)
    form = await server.click(ana, "Name and stats", panel)
    await server.fill(ana, form, name="Nia", **STATS | {"intelligence": "3"})
    await server.click(mod, "Approve", await server.slash(mod, "inbox"))
    made = await sheet(server, ana)
    assert all(it in made for it in ("15/15", "INT +3", "Ranks: Medic", "Disadvantage: dexterity\n"))


async def test_a_newcomer_is_told_what_is_usual_and_asked_once_about_stats_far_above_it(server):
    ana = server.ana
    await server.slash(server.mod, "setup", games="freakfest")
    panel = await press(server, ana, "Make a character")
    assert "Pick a class first" in said(panel)
    panel = await server.pick(ana, panel, "class", "Jock")
    assert "0 to 6 each is usual" in said(panel) and fits_a_phone(panel)
    form = await server.click(ana, "Name and stats", panel)
    panel = await server.fill(ana, form, name="Roxy", strength="18", dexterity="16", intelligence="14")
    assert "far above the usual" in said(panel) and fits_a_phone(panel)
    assert "no character yet" in said(await press(server, ana))
    assert "STR +18" in said(await server.click(ana, "Keep them", panel))


async def test_the_budget_holds_on_every_route_but_a_moderators(server):
    ana, mod = server.ana, server.mod
    await server.freak_sheet(ana, strength=9)
    await server.slash(mod, "setup", house_rules="stat_budget: 6")
    assert "can total 6" in said(await server.freak_sheet(server.ben, strength=7, intelligence=-5))
    assert "can total 6" in await server.refused(ana, "character edit", dexterity=3)
    assert "Saved" in said(await server.slash(ana, "character edit", strength=8))
    file = ("cast.csv", b"Name,Strength,Dexterity,Intelligence\nBig,5,1,1\n")
    assert "can total 6" in said(await server.slash(server.ben, "character import", file=file))
    assert "is ready" in said(await server.freak_sheet(mod, strength=20))


async def test_base_health_above_the_classs_waits_for_a_moderator_though_approval_is_off(server):
    ana, ben, mod = server.ana, server.ben, server.mod
    stats = {"strength": 1, "dexterity": 1, "intelligence": 1}
    for player in (ana, ben):
        await server.slash(player, "freakfest sheet", name=player.name, health=30, **stats)
        assert "20/20" in await sheet(server, player)
    await server.slash(mod, "mod damage", targets="Ben", amount="5")
    assert "Inbox: 2" in said(await server.slash(mod, "inbox"))
    await server.slash(mod, "mod approve", character="all")
    assert "30/30" in await sheet(server, ana) and "15/30" in await sheet(server, ben)

    assert "Saved" in said(await server.slash(ana, "character edit", strength=2, health=25))
    for edit in ({"health": 26}, {"health": 25, "class": "Nerd"}, {"dexterity": 2}):
        assert "Sent to the moderators" in said(await server.slash(ana, "character edit", **edit))
    assert "Saved" in said(await server.slash(ana, "character edit", health=15))
    assert "Nerd · STR +2 · DEX +2" in await sheet(server, ana) and "waits" not in await sheet(server, ana)

    file = ("cast.csv", b"Name,Strength,Dexterity,Intelligence,Base health\nBig,1,1,1,30\n")
    preview = await server.slash(ana, "character import", file=file)
    assert "approv" in said(preview)
    await server.click(ana, labels(preview)[0], preview)
    assert "20/20" in said(await server.slash(ana, "character show", name="Big"))
