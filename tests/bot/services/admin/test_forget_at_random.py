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
        async with desk.act_on_match(player) as action:
            await editing.create(action.tx, player.user_id, "freakfest", Character(player.name))
            await lobby.join(action, side=None if game == "faceoff" else player.name[0])
    if not GAMES[game].begins_when_full:
        async with desk.act_on_match(MOD) as action:
            lobby.begin(action)
    for _ in range(rng.randint(1, 15)):
        loaded = await desk.loaded()
        if loaded.ask is None:
            return
        caller = {ZED.user_id: ZED, BEN.user_id: BEN}.get(loaded.awaited_user, MOD)
        async with desk.act_on_match(caller) as action:
            await turns.answer(
                action, loaded.ask, random_answer(loaded.ask, rng), f"Written by {caller.user_id}"
            )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("game", GAMES)
async def test_nothing_of_them_is_left_and_the_rest_can_be_read(database_url, die, game, seed):
    async with Desk(database_url, die) as desk:
        await play_for_a_while(desk, game, random.Random(seed))
        bens_posts = repr(await contents(database_url)).count(f'"Written by {BEN.user_id}"')

        report = await forget_user(desk.referee, ZED.user_id)

        async with desk.referee.read_match(BEN) as reader:
            chapters = await history.chapters(reader)
            assert views.status(reader.loaded, reader.viewer, await history.since_last_move(reader))
            assert all(write(reader.loaded, reader.viewer, chapters) for _, write in export.FORMATS.values())
            assert reader.match.position.over
    stored = await contents(database_url)
    assert report.redacted == 1
    assert "zedekiah" not in repr(stored).lower()
    assert str(ZED.user_id) not in repr(stored)
    assert repr(stored).count(f'"Written by {BEN.user_id}"') == bens_posts
    assert [(name, held_by) for _, _, _, _, name, *_, held_by, _, _ in stored["characters"]] == [
        ("Ben", None)
    ]
