"""Coins and secret entries in files."""

from tests.support.imports import imported, upload
from tests.support.server import said
from tests.support.stored import roster

HEADER = "Name,STR,DEX,INT"
OF_RELEASE_1 = (
    "Name,Player,Strength,Dexterity,Intelligence,Health,Base health,Class,Ranks,Gear,Disadvantage,Portrait"
)


async def test_only_a_moderators_file_moves_coins(server):
    await imported(server, server.mod, "mod", f"{HEADER},Coins,Player\nMara,1,1,1,40,<@{server.ana.id}>")
    header, row = (
        (await server.file(server.mod, "mod export", what="roster")).decode("utf-8-sig").splitlines()
    )
    assert (header, row[-5:]) == (f"{OF_RELEASE_1},Coins,Room,Conditions", ",40,,")
    await imported(server, server.mod, "mod", f"{OF_RELEASE_1}\nMara,,2,1,1,20,20,,,,,")
    for name, cause in (("Mara", "can change Mara’s coins"), ("Theo", "cannot start with coins")):
        assert cause in said(
            await upload(server, server.ana, "character", f"{HEADER},Coins\n{name},1,1,1,99")
        )
    assert [(sheet.strength, sheet.coins) for _, sheet in (await roster(server)).values()] == [(2, 40)]


async def test_a_players_import_knows_no_secret_that_they_do_not_hold(server):
    catalog = "Type,Name,Secret,Charges\nclass,Revenant,yes,\nrank,Haunting,yes,\nitem,Black Key,yes,3"
    await imported(server, server.mod, "mod", catalog)
    for column, secret in (("Class", "Revenant"), ("Ranks", "Haunting"), ("Gear", "Black Key")):
        file = f"{HEADER},{column}\nMara,1,1,1,{secret}\nTheo,1,1,1,{secret[:-1]}"
        words = said(await upload(server, server.ana, "character", file))
        assert (words.count("The catalog has no"), words.count(secret)) == (2, 1)
    held = f"{HEADER},Class,Gear,Player\nMara,1,1,1,Revenant,Black Key,<@{server.ana.id}>"
    await imported(server, server.mod, "mod", held)
    own = await server.file(server.ana, "character export")
    assert b"Haunting" not in own
    assert "Nothing to import" in said(await upload(server, server.ana, "character", own))


async def test_an_export_with_ordinary_items_and_coins_imports_again(server):
    cast = f'{HEADER},Coins,Gear\nMara,1,1,1,50,"Rusty Key x2, ""Pistols"" (dropped), Bandage"'
    preview = await upload(server, server.mod, "mod", cast)
    assert "ordinary items with no effect: Rusty Key and Pistols." in said(preview)
    await server.click(server.mod, "Import", preview)
    stored = await roster(server)
    [(_, mara)] = stored.values()
    assert [gear.name for gear in mara.inventory] == ["Rusty Key", "Rusty Key", "Pistols", "Bandage"]
    export = await server.file(server.mod, "mod export", what="roster")
    await imported(server, server.mod, "mod", f"{HEADER},Coins,Gear\nMara,1,1,1,0,")
    await imported(server, server.mod, "mod", "Type,Name\nitem,Rusty Keys")
    await imported(server, server.mod, "mod", export)
    assert await roster(server) == stored


async def test_what_is_no_ordinary_item(server):
    for gear, cause in (("50 coins", "column named Coins"), ("Pistol (jamed)", "Did you mean Pistol?")):
        assert cause in said(await upload(server, server.mod, "mod", f"{HEADER},Gear\nMara,1,1,1,{gear}"))
    own = f'{HEADER},Gear\nMara,1,1,1,"""Rusty Key"""'
    assert "cannot start with gear" in said(await upload(server, server.ana, "character", own))
