"""/character import and /character export."""

import pytest

from tests.support.imports import imported, upload
from tests.support.server import said
from tests.support.stored import audited, roster

HEADER = "Name,STR,DEX,INT"


async def test_a_player_imports_and_edits_their_own_sheets(server):
    preview = await upload(
        server, server.ana, "character", f"{HEADER},HP,Player\nMara,3,2,1,18,<@{server.ben.id}>"
    )
    assert "these will be yours" in said(preview)
    assert await roster(server) == {}
    await server.click(server.ana, "Import", preview)
    assert "Strength 3 → 4" in await imported(server, server.ana, "character", f"{HEADER}\nMara,4,2,1")
    row, mara = (await roster(server))["Mara"]
    assert (row.owner_id, row.active, mara.strength, mara.health) == (server.ana.id, True, 4, 18)


async def test_new_sheets_and_edits_wait_for_approval(server):
    await server.freak_sheet(server.ana, "Mara")
    await server.slash(server.mod, "setup", approval=True)
    before = await audited(server)
    preview = await upload(server, server.ana, "character", f"{HEADER}\nMara,9,2,1\nTheo,1,1,1")
    assert said(preview).count("needs approval") == 2
    assert await audited(server) == before
    await server.click(server.ana, "Import", preview)
    (mara_row, mara), (theo_row, _) = (await roster(server)).values()
    assert (mara.strength, bool(mara_row.proposed), theo_row.approved) == (3, True, False)


@pytest.mark.parametrize(
    ("health", "column", "cell"),
    [(5, "Health", "20"), (-10, "Health", "20"), (5, "Gear", "Pistol"), (5, "Ranks", "Medic")],
)
async def test_a_player_cannot_heal_resurrect_equip_or_rank_up(server, health, column, cell):
    await imported(server, server.mod, "mod", f"{HEADER},HP,Max HP,Player\nMara,3,2,1,{health},20,Ana")
    before = await roster(server)
    answer = await upload(
        server, server.ana, "character", f"{HEADER},{column}\nTheo,1,1,1,\nMara,3,2,1,{cell}"
    )
    assert f"Row 3, column E ({column}): Only play or a moderator" in said(answer)
    assert await roster(server) == before


@pytest.mark.parametrize(
    ("file", "words"),
    [
        (f"{HEADER},Gear\nMara,1,1,1,Pistol", "Row 2: Mara cannot start with gear"),
        (f"{HEADER},HP\nMara,1,1,1,500", "Row 2: Base health must be from 1 to 30"),
        (f"{HEADER}\nBen,9,9,9", "Row 2: Another player’s"),
        ("Name,Damage\nDoom,99", "Row 2: This is a catalog entry"),
        (HEADER + "".join(f"\nC{number},1,1,1" for number in range(26)), "a player can keep 25"),
    ],
    ids=["gear", "health", "another's", "catalog", "too many"],
)
async def test_a_file_can_do_no_more_than_typing_could(server, file, words):
    await server.freak_sheet(server.ben)
    assert words in said(await upload(server, server.ana, "character", file))
    assert list(await roster(server)) == ["Ben"]


async def test_a_change_since_the_preview_stores_nothing(server):
    preview = await upload(server, server.ana, "character", f"{HEADER}\nMara,5,2,1\nTheo,1,1,1")
    await server.freak_sheet(server.ana, "Mara")
    assert "data changed" in said(await server.click(server.ana, "Import", preview))
    assert {name: sheet.strength for name, (_, sheet) in (await roster(server)).items()} == {"Mara": 3}


async def test_an_export_holds_only_the_players_own_and_imports_again_unchanged(server):
    assert "no characters" in await server.refused(server.ana, "character export")
    await imported(server, server.mod, "mod", f"{HEADER},Gear,Player\nMara,3,2,1,Brick,Ana\nTheo,1,1,1,,Ben")
    file = await server.file(server.ana, "character export")
    assert [line.split(",")[0] for line in file.decode("utf-8-sig").splitlines()] == ["Name", "Mara"]
    assert "Nothing to import" in said(await upload(server, server.ana, "character", file))
