"""A player is forgotten at a random moment of each game, often in mid-step."""

import random
from dataclasses import replace

import pytest

from bot.referee import history, lobby, turns
from bot.services.admin.forget import forget_user
from bot.services.characters import editing
from bot.views import export
from bot.views import match as views
from rules.freakfest.character import Character
from rules.registry import GAMES
from tests.support.databases import contents
from tests.support.desk import ANA, BEN, MOD, Desk
from tests.support.random_play import random_answer

ZED = replace(ANA, name="Zedekiah")


async def play_for_a_while(desk, game, rng):
    async with desk.new_match(MOD, game, {}):
        pass
    for player in (ZED, BEN):
        async with desk.sitting(player) as sitting:
            await editing.create(sitting.visit, player.user_id, "freakfest", Character(player.name))
            await lobby.join(sitting, side=None if game == "faceoff" else player.name[0])
    if not GAMES[game].begins_when_full:
        async with desk.sitting(MOD) as sitting:
            lobby.begin(sitting)
    for _ in range(rng.randint(1, 15)):
        scene = await desk.scene()
        if scene.ask is None:
            return
        caller = {ZED.user_id: ZED, BEN.user_id: BEN}.get(scene.awaited_user, MOD)
        async with desk.sitting(caller) as sitting:
            await turns.answer(
                sitting, scene.ask, random_answer(scene.ask, rng), f"Written by {caller.user_id}"
            )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", GAMES)
async def test_nothing_of_them_is_left_and_the_rest_can_be_read(database_url, die, game, seed):
    async with Desk(database_url, die) as desk:
        await play_for_a_while(desk, game, random.Random(seed))
        bens_posts = repr(await contents(database_url)).count(f'"Written by {BEN.user_id}"')

        report = await forget_user(desk.referee, ZED.user_id)

        async with desk.referee.look(BEN) as look:
            chapters = await history.chapters(look)
            assert views.status(look.scene, look.viewer, await history.since_last_move(look))
            assert all(write(look.scene, look.viewer, chapters) for _, write in export.FORMATS.values())
            assert look.match.position.over
    stored = await contents(database_url)
    assert report.redacted == 1
    assert "zedekiah" not in repr(stored).lower()
    assert str(ZED.user_id) not in repr(stored)
    assert repr(stored).count(f'"Written by {BEN.user_id}"') == bens_posts
    assert [(name, held_by) for _, _, _, _, name, *_, held_by, _, _ in stored["characters"]] == [
        ("Ben", None)
    ]
