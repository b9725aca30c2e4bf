"""/mod import and /mod export."""

import csv
import io

import discord
import pytest
from sqlalchemy import event

from bot.referee.jobs import PART, Jobs
from bot.services.imports.imports import Importing, ServerImport
from bot.services.imports.spreadsheets.reading import read_file
from bot.store import characters, facts
from tests.support.desk import GUILD, MOD, Desk
from tests.support.imports import imported, upload
from tests.support.server import said, shown
from tests.support.stored import audited, roster

HEADER = "Name,STR,DEX,INT,HP"


async def test_nothing_changes_until_import_is_pressed_even_after_a_restart(server):
    preview = await upload(
        server, server.mod, "mod", f"{HEADER},Snack\nMara,3,2,-1,18,figs", "My cast (1).csv"
    )
    assert preview.ephemeral
    assert "1 character added" in said(preview)
    assert "Strength 3 · Dexterity 2 · Intelligence -1 · Health 18 · Base health 18" in said(preview)
    assert "Columns ignored: Snack." in said(preview)
    assert await roster(server) == {}

    await server.restart()
    await server.click(server.mod, "Import", preview)
    row, mara = (await roster(server))["Mara"]
    assert (row.owner_id, row.active, mara.health, mara.base_health) == (server.mod.id, True, 18, 18)
    assert await audited(server) == ["imports a spreadsheet (1 character added): Mara"]


async def test_cancel_stores_nothing(server):
    await server.click(
        server.mod, "Cancel", await upload(server, server.mod, "mod", f"{HEADER}\nMara,3,2,1,18")
    )
    assert await roster(server) == {}


async def test_one_bad_row_stops_them_all(server):
    file = f"{HEADER},Gear\nMara,3,2,1,18,Brick\nTheo,1,1,1,9,Pistl"
    message = await server.refused(server.mod, "mod import", file=("cast.csv", file.encode()))
    assert (
        message == "Row 3, column F (Gear): The catalog has no weapon or item “Pistl”. Did you mean Pistol?"
    )
    assert await roster(server) == {}


async def test_players_are_given_by_mention_id_or_name(server):
    rows = f"A,1,1,1,9,<@{server.ana.id}>\nB,1,1,1,9,{server.ben.id}\nC,1,1,1,9,@ana\nD,1,1,1,9,Nobody"
    preview = await imported(server, server.mod, "mod", f"{HEADER},Player\n{rows}")
    assert "No member was found for “Nobody”" in preview
    stored = [(row.owner_id, row.active) for row, _ in (await roster(server)).values()]
    assert stored == [
        (server.ana.id, True),
        (server.ben.id, True),
        (server.ana.id, False),
        (server.mod.id, True),
    ]


async def test_a_name_that_fits_two_members_is_refused(server):
    for username in ("sam1", "sam2"):
        server.guild.add_member(server.env.create_user(username), nick="Sam")
    answer = await upload(server, server.mod, "mod", f"{HEADER},Player\nA,1,1,1,9,Sam")
    assert "Row 2, column F (Player): Several members go by “Sam”" in said(answer)


async def test_a_character_keeps_its_owner_until_a_file_names_another(server):
    await server.freak_sheet(server.ana, "Spare")
    await server.freak_sheet(server.ana, "Mara")
    assert "Health 20 → 12" in await imported(server, server.mod, "mod", f"{HEADER}\nMara,3,2,1,12")
    row, mara = (await roster(server))["Mara"]
    assert (row.owner_id, mara.health, mara.base_health) == (server.ana.id, 12, 20)

    await imported(server, server.mod, "mod", f"{HEADER},Player\nMara,3,2,1,12,Ben")
    stored = {name: (row.owner_id, row.active) for name, (row, _) in (await roster(server)).items()}
    assert stored == {"Mara": (server.ben.id, True), "Spare": (server.ana.id, True)}
    async with server.env.bot.database.read() as connection:
        history = [line.text for line in await facts.history(connection, row.guild_id, row.id)]
    assert history == ["Imported: given to another player", "Imported: Health 20 → 12", "Created"]


async def test_dnd_namesakes_are_told_apart_by_their_players(server):
    for player in (server.ana, server.ben):
        await server.dnd_sheet(player, "Rex")
    file = "Name,STR,DEX,CON,INT,WIS,CHA,Player\nRex,18,10,10,10,10,10,"
    assert "Several players have a Rex" in said(await upload(server, server.mod, "mod", file))
    assert f"<@{server.ben.id}>\n-# strength 10 → 18" in await imported(
        server, server.mod, "mod", file + "Ben"
    )


async def test_a_revival_is_pointed_out(server):
    await imported(server, server.mod, "mod", f"{HEADER}\nMara,3,2,1,-10")
    assert "brings Mara back from the dead" in await imported(
        server, server.mod, "mod", f"{HEADER}\nMara,3,2,1,5"
    )
    assert "Mara (revived)" in (await audited(server))[-1]


async def test_a_change_since_the_preview_brings_a_new_preview(server):
    preview = await upload(server, server.mod, "mod", f"{HEADER}\nMara,5,2,1,20")
    await server.freak_sheet(server.ana, "Mara")
    again = await server.click(server.mod, "Import", preview)
    assert "data changed" in said(again)
    assert "Strength 3 → 5" in said(again)
    assert (await roster(server))["Mara"][1].strength == 3
    await server.click(server.mod, "Import", again)
    assert (await roster(server))["Mara"][1].strength == 5


async def test_two_previews_of_one_file_import_it_once(server):
    previews = [await upload(server, server.mod, "mod", f"{HEADER}\nMara,5,2,1,20") for _ in range(2)]
    for preview in previews:
        await server.click(server.mod, "Import", preview)
    assert len(await audited(server)) == 1


async def test_only_a_moderator_may_and_that_is_checked_again_at_the_press(server):
    file = f"{HEADER}\nMara,5,2,1,20"
    assert "Only a moderator" in said(await upload(server, server.ana, "mod", file))
    assert "Only a moderator" in await server.refused(server.ana, "mod export")

    first, second = server.guild.create_role("Referees"), server.guild.create_role("Judges")
    referee = server.member("Referee", first)
    await server.slash(server.mod, "setup", moderator_role=first)
    preview = await upload(server, referee, "mod", file)
    await server.slash(server.mod, "setup", moderator_role=second)
    assert "Only a moderator" in said(await server.click(referee, "Import", preview))
    assert await roster(server) == {}


async def test_a_character_in_an_encounter_cannot_be_changed(server):
    await server.freak_sheet(server.ana, "Mara")
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ana, "match join")
    answer = await upload(server, server.mod, "mod", f"{HEADER}\nMara,9,2,1,20")
    assert "Row 2: Mara is in an encounter" in said(answer)
    await imported(server, server.mod, "mod", f"{HEADER}\nMara,3,2,1,20\nTheo,1,1,1,9")
    assert list(await roster(server)) == ["Mara", "Theo"]


async def test_an_oversize_file_is_not_downloaded(server, monkeypatch):
    monkeypatch.delattr(discord.Attachment, "read")
    assert "over 2 MB" in await server.refused(server.mod, "mod import", file=("big.csv", bytes(2**21 + 1)))


async def test_a_big_roster_passes_the_limit_per_player_and_its_preview_fits(server):
    rows = "\n".join(f"*_{number}_* @everyone,1,1,1,9" for number in range(60))
    preview = await upload(server, server.mod, "mod", f"{HEADER}\n{rows}")
    assert "…and 48 more" in said(preview)
    assert (await shown(preview)[-1].attachments[1].read()).count(b"New Freak Fest sheet") == 60
    await server.click(server.mod, "Import", preview)
    assert len(await roster(server)) == 60


async def test_a_catalog_must_fit_together(server):
    answer = await upload(server, server.mod, "mod", "Rank,Level,Needs\nBoxer,1,\nChampion,2,Wrestler")
    assert said(answer).startswith("Row 3: Champion needs the rank “Wrestler”, which is not in the catalog.")


async def test_a_changed_example_becomes_the_servers_own(server):
    assert "Damage 3 → 5" in await imported(server, server.mod, "mod", "Name,Damage\nbrick,5")
    exported = await server.file(server.mod, "mod export", what="catalog")
    brick = next(
        row for row in csv.DictReader(io.StringIO(exported.decode("utf-8-sig"))) if row["Name"] == "brick"
    )
    assert (brick["Kind"], brick["Damage"], brick["Example"]) == ("thrown", "5", "")


@pytest.mark.parametrize("format_", ["csv", "tsv", "xlsx"])
async def test_an_export_imports_again_unchanged(server, format_):
    await server.dnd_sheet(server.ben, "=Rex", skills="bluff -1", features="rage 3")
    await imported(server, server.mod, "mod", 'Name,Heals,Charges\n"Tea, hot",2,3')
    await imported(server, server.mod, "mod", f'{HEADER},Gear\nMara,3,2,-1,9,"""Tea, hot"" (1 charge)"')
    [message] = shown(await server.slash(server.mod, "mod export", format=format_))
    assert len(message.attachments) == (1 if format_ == "xlsx" else 3)
    for file in message.attachments:
        assert "Nothing to import" in said(await upload(server, server.mod, "mod", await file.read()))


async def test_the_preview_refuses_a_catalog_over_its_limit(server, monkeypatch):
    monkeypatch.setattr("bot.referee.limits.CATALOG_ENTRIES_PER_SERVER", 2)
    await imported(server, server.mod, "mod", "Name,Heals\nTea,2\nCake,3")
    refused = await upload(server, server.mod, "mod", "Name,Heals\nSoup,4")
    assert said(refused) == "A server's catalog holds 2 entries at most."
    assert "1 catalog entry changed" in await imported(server, server.mod, "mod", "Name,Heals\nTea,5")


async def test_a_large_import_makes_a_few_statements_for_each_part_and_not_for_each_row(database_url, die):
    rows, run = "\n".join(f"C{number},1,1,1,9" for number in range(20 * PART)), []
    async with Desk(database_url, die) as desk:
        async with desk.referee.read(MOD) as tx:
            plan = await ServerImport(read_file(f"{HEADER}\n{rows}".encode())).plan(tx)
        event.listen(desk.database._writer.sync_engine, "before_cursor_execute", lambda *_: run.append(1))
        await Jobs(desk.referee).run(MOD, Importing.of(plan, GUILD, MOD.user_id))
        assert len(run) < 20 * PART
        async with desk.referee.read(MOD) as tx:
            assert len(await characters.find(tx.connection, GUILD)) == 20 * PART


@pytest.mark.parametrize(
    ("file", "warning"),
    [
        ("Name,STR,DEX,INT,Health,Base health\nAna,1,1,1,25,20", "Ana: Health is above Base health"),
        ("Type,Name,Kind,Damage\nweapon,Oar,melee,", "Oar: with no damage"),
        ("Type,Name,Penalty\nrank,Fencer,0", "Fencer: with no covers"),
    ],
)
async def test_the_preview_warns_of_a_likely_slip(server, file, warning):
    assert warning in await imported(server, server.mod, "mod", file)
