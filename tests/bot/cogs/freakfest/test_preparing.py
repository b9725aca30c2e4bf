"""What a moderator sets up ahead of an event: entries by form, secrets and saved lobbies."""

import pytest

from bot.cogs.freakfest import forms
from rules.freakfest.catalog import KINDS, Catalog, wording
from rules.game import World
from tests.support.awkward import commands, required_options
from tests.support.server import plain, said, shown

MAW = {
    "name": "The Maw",
    "figures": "strength: 4\nhealth: 60\nactions: 2\narmour: 1\nsecret: yes",
    "attacks": "Claw 2d6+1\nSpit 1d4, ranged",
    "portrait": "https://example.com/maw.png",
    "note": "Lives under\nthe stage",
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_form_sent_back_untouched_changes_no_figure(kind):
    for entry in (each for each in Catalog.of(World()) if isinstance(each, KINDS[kind])):
        boxes = forms.boxes_of(entry)
        again = wording.revised(KINDS[kind](entry.name), forms.settings(kind, boxes))
        assert (wording.every_figure(again), again.example) == (wording.every_figure(entry), False)
        labels = forms.form(kind, boxes, entry).to_components()
        assert len(labels) <= 5
        assert all(len(label["label"]) <= 45 and len(label.get("description", "")) <= 100 for label in labels)


async def test_a_boss_takes_one_form_and_a_slip_loses_nothing(server):
    form = await server.slash(server.mod, "mod catalog", kind="npc", form=True)
    refused = await server.mod.submit_modal(form, MAW | {"attacks": "Claw lots"})
    assert refused.ephemeral and "“Claw lots” is unclear" in said(refused)
    form = await server.click(server.mod, "Mend it", refused)
    assert "Claw lots" in str(form.modal) and "health: 60" in str(form.modal)
    saved = await server.mod.submit_modal(form, MAW)
    assert "attacks: Claw 2d6+1 and Spit 1d4 ranged · 2 actions a turn" in said(saved)
    assert "armour 1" in said(saved)
    assert "Lives under the stage" in said(saved)

    stale = await server.click(server.mod, "Edit", saved)
    await server.slash(server.mod, "mod catalog", kind="npc", name="The Maw", figures="health=70")
    assert "has changed since" in said(await server.mod.submit_modal(stale, MAW))
    form = await server.click(server.mod, "Edit", saved)
    assert "already has Prankster" in said(await server.mod.submit_modal(form, MAW | {"name": "prankster"}))

    await server.freak_sheet(server.ana)
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.mod, "mod add", npc="The Maw")
    await server.slash(server.ana, "match join")
    await server.slash(server.mod, "match begin", dice=[20, 1, 10, 3, 3, 10, 2])
    assert "The Maw attacks Ana with Claw for 7" in server.last and "with Spit for 2" in server.last
    await server.slash(server.mod, "mod call", seat="Ana", ruling="cancel hit", amount=7)
    assert "The Maw’s hit on Ana is cancelled" in "".join(map(plain, server.public()))
    await server.slash(server.ana, "freakfest react", choice="none")
    assert (await server.seats())["Ana"]["health"] == 18


async def test_a_saved_lobby_opens_as_it_was_left(server):
    mod, stage = server.mod, server.guild.create_text_channel("stage")
    assert "no Freak Fest lobby" in await server.refused(mod, "freakfest save", name="Finale")
    await server.slash(mod, "mod catalog", kind="npc", name="Ghoul", figures="attacks=Bite 1d6")
    await server.slash(mod, "freakfest start", title="Last Call", pace="rounds", whiff="on", turn_limit="90m")
    await server.slash(mod, "mod add", npc="Ghoul", count=2, side="Horde", hidden=True)
    await server.slash(mod, "mod add", npc="Prankster", name="Pip", side="Players", auto=False)
    saved = await server.slash(mod, "freakfest save", name="Finale")
    assert saved.ephemeral
    assert "Ghoul ×2 (Horde, hidden), Prankster (Players, played by you)" in said(saved)
    await server.slash(mod, "mod end")
    assert await server.suggestions(server.ana, "freakfest start", "encounter") == []
    assert "saved lobby Finale" in await server.refused(
        mod, "mod catalog", kind="npc", name="Ghoul", delete=True
    )

    assert (await server.slash(mod, "freakfest start", encounter="fin", channel=stage)).ephemeral
    seats = await server.seats(server.ana, stage)
    assert [(name, seat["side"], "health" in seat) for name, seat in seats.items()] == [
        ("Ghoul", "Horde", False),
        ("Ghoul 2", "Horde", False),
        ("Pip", "Players", True),
    ]
    again = said(await server.slash(mod, "freakfest save", name="Finale", channel=stage))
    assert again == said(saved) and "“Last Call” · in rounds · turn limit 1h 30m · whiff on" in again

    deleted = await server.slash(mod, "freakfest save", name="Finale", delete=True)
    assert "None yet" in said(await server.slash(mod, "freakfest save"))
    await server.click(mod, "Undo", deleted)
    assert "Finale" in said(await server.slash(mod, "freakfest save"))


async def test_the_catalog_is_a_shop_window_and_a_secret_is_known_to_its_holder(server):
    await server.freak_sheet(server.ana)
    await server.slash(server.mod, "mod catalog", kind="item", name="Painkillers", figures="price=12")
    await server.slash(server.mod, "mod catalog", kind="item", name="Black Key", figures="secret=yes")
    await server.slash(server.mod, "mod give", character="Ana", item="Black Key")
    hers, his = [
        said(await server.slash(who, "freakfest catalog", kind="item")) for who in (server.ana, server.ben)
    ]
    assert his.index("Painkillers · 12 coins") < his.index("Bandage")
    assert "Black Key 🔒" in hers and "Black Key" not in his


async def test_no_command_or_suggestion_shows_a_player_a_secret(server):
    for kind in KINDS:
        for figures in ("price=0", "secret=yes, note=Zyxquar"):
            await server.slash(server.mod, "mod catalog", kind=kind, name=f"Zyxquar {kind}", figures=figures)
    await server.freak_sheet(server.ana)
    tried, seen = 0, []
    for name, command in commands(server.env.bot.tree).items():
        if not name.startswith(("freakfest", "character", "odds", "check", "mod")):
            continue
        given = required_options(command)
        for option in (each.display_name for each in command.parameters if each.autocomplete):
            seen.append(f"{name} {option}: {await server.suggestions(server.ana, name, option, 'zyx')}")
            if not command.extras["moderators"]:
                result = await server.slash(server.ana, name, **given | {option: "Zyx"})
                seen.append(f"{name} {option}: {said(result)}")
                tried += 1
    for kind in KINDS:
        seen.append(said(await server.slash(server.ana, "freakfest catalog", kind=kind)))
    for change in "give", "add rank":
        seen += await server.suggestions(server.ana, "mod sheet", "what", "zyx", change=change)
    stats = {"strength": 1, "dexterity": 1, "intelligence": 1}
    seen.append(await server.refused(server.ben, "freakfest sheet", name="Ben", **stats, **{"class": "Zyx"}))
    seen.append(said(await server.slash(server.ana, "freakfest rank")))
    seen.append(said(await server.slash(server.ana, "character show")))
    exported = shown(await server.slash(server.ana, "character export"))
    seen += [str(await file.read()) for message in exported for file in message.attachments]
    seen += map(plain, server.public())
    assert tried > 30
    leaks = [text for text in seen if "zyxq" in text.lower()]
    assert not leaks, "\n".join(leaks)
