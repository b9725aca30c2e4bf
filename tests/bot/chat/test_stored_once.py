"""Outside a match too, a thing is stored once and as data, is told once, and has one undo."""

from contextlib import asynccontextmanager

import pytest

from bot.referee import limits
from tests.bot.cogs.checks.sheets import party, stored
from tests.bot.services.imports.files import refusal, repacked, workbook
from tests.support.databases import sql
from tests.support.scenes import encounter, undo
from tests.support.server import plain, said


async def test_no_name_or_reason_changes_what_happened(server):
    await server.freak_sheet(server.ana, "Undone Dan")
    await server.freak_sheet(server.ben, "Al receives 9,999 coins. He")
    await server.slash(server.mod, "event start", name="Carnival")
    await server.slash(server.mod, "mod give", character="Undone Dan", item="2 coins", reason="Lent (undone)")
    await server.slash(server.ana, "freakfest pay", target="Al", amount=1)
    await server.slash(server.ben, "freakfest pay", target="Undone Dan", amount=1)

    told = said(await server.slash(server.ana, "event recap"))
    assert "Undone Dan: 2 coins" in told and "999 coins" not in told
    await server.slash(server.mod, "event end", reward="5 coins")
    assert [coins for _, _, coins in (await stored(server)).values()] in ([7, 0], [0, 7])
    assert (await stored(server))["Undone Dan"][2] == 7


async def test_a_gift_to_all_writes_no_more_for_each_as_they_grow_in_number(server):
    for number in range(30):
        await server.freak_sheet(server.member(f"Reveller {number}"))
    await server.slash(server.mod, "mod give", character="all", item="Brick")
    [(longest,)] = await sql(server.url, "SELECT max(length(text) + length(why)) FROM facts")
    assert longest < 150


def test_a_workbook_whose_tabs_all_name_one_sheet_is_refused():
    tabs = b"".join(b'<sheet name="T%d" sheetId="%d" r:id="rId1"/>' % (n, n + 2) for n in range(200))
    book = workbook(Cast=[["Name"], ["Ana"]])
    assert "tab" in refusal(
        repacked(book, "xl/workbook.xml", lambda xml: xml.replace(b"</sheets>", tabs + b"</sheets>"))
    )


@pytest.mark.parametrize("command", ["mod give", "freakfest pay", "mod day", "check"])
async def test_what_is_delivered_again_after_a_restart_is_not_done_again(server, command):
    await party(server)
    await server.slash(server.mod, "mod give", character="Ana", item="9 coins")
    actor, options = {
        "mod give": (server.mod, {"character": "Ben", "item": "3 coins"}),
        "freakfest pay": (server.ana, {"target": "Ben", "amount": 3}),
        "mod day": (server.mod, {}),
        "check": (server.ana, {"stat": "dex"}),
    }[command]
    await server.slash(actor, command, **options)
    sheets, posts, sent = await stored(server), len(server.public()), server.last_interaction
    await server.restart()
    await server.redeliver(sent)
    assert (await stored(server), len(server.public())) == (sheets, posts)


async def test_a_commit_that_lands_and_loses_its_answer_is_told_as_done(server, monkeypatch):
    await party(server)
    await server.slash(server.mod, "mod give", character="Ana", item="9 coins")
    database = server.env.bot.database
    write = database.write

    @asynccontextmanager
    async def unanswered(guild_id):
        monkeypatch.setattr(database, "write", write)
        async with write(guild_id) as connection:
            yield connection
        raise ConnectionResetError

    monkeypatch.setattr(database, "write", unanswered)
    paid = await server.slash(server.ana, "freakfest pay", target="Ben", amount=3)
    assert "did not happen" not in said(paid) and "Ana pays Ben 3 coins" in server.last
    assert [coins for _, _, coins in (await stored(server)).values()] == [6, 3]


async def test_a_purchase_can_be_undone(server):
    await party(server)
    await server.slash(server.mod, "mod catalog", kind="item", name="Rope", figures="price=3")
    await server.slash(server.mod, "mod give", character="Ana", item="9 coins")
    await server.slash(server.ana, "freakfest buy", item="Rope")
    assert (await stored(server))["Ana"] == (20, ["Rope"], 6)
    await undo(server)
    assert (await stored(server))["Ana"] == (20, [], 9)


async def test_a_long_run_of_npc_moves_has_one_undo(server, monkeypatch):
    monkeypatch.setattr(limits, "AUTOMATIC_WORK", 1)
    await server.freak_sheet(server.ana)
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ana, "match join", side="Red")
    for side in ("Red", "Blue"):
        await server.slash(server.mod, "mod add", npc="Security Guard", count=3, side=side)
    await server.slash(server.mod, "match begin", dice=[20, *[2] * 6])
    before = await server.export()
    await server.slash(server.ana, "freakfest pass")
    assert len((await server.export())["steps"]) > len(before["steps"]) + 2
    await undo(server)
    after = await server.export()
    assert (after["seats"], after["waiting"]) == (before["seats"], before["waiting"])


@pytest.mark.parametrize(("stat", "total"), [("perception", 11), ("search", 8), ("observe", 8)])
async def test_both_checks_resolve_a_stat_alike(server, stat, total):
    """Ana has INT 1, and rolls a 10. To search or observe is d20 − 3 + INT."""
    await encounter(server)
    await server.slash(server.ana, "check", stat=stat, dice=[10])
    assert f"= {total}" in server.last
    await server.slash(server.mod, "mod check", seat="Ana", stat=stat)
    await server.click(server.ana, "Roll", dice=[10])
    assert f"= {total}" in plain(server.public()[-1])


async def test_an_export_has_the_health_that_a_character_has_in_a_fight(server):
    await encounter(server)
    await server.slash(server.mod, "mod damage", targets="Ana", amount="15")
    header, *rows = (
        line.split(",")
        for line in (await server.file(server.mod, "mod export", what="freakfest", format="csv"))
        .decode("utf-8-sig")
        .splitlines()
    )
    ana = next(dict(zip(header, row, strict=False)) for row in rows if "Ana" in row)
    assert (ana["Base health"], ana["Health"]) == ("20", "5")
