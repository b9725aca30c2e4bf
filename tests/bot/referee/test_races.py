import asyncio
from dataclasses import replace

import pytest

from bot.referee import lobby, rulings
from bot.store.interactions import AlreadyHandled
from rules.asks import Answer
from rules.board import MODERATOR
from rules.refusal import Refusal
from tests.support.desk import ANA, BEN, MOD


def endurance(loaded):
    return [seat.meters[0].value for seat in loaded.board(MODERATOR).seats]


async def test_fifty_simultaneous_answers_to_one_ask_apply_once(desk, die):
    await desk.face_off()
    before = await desk.loaded()

    clicks = (desk.answer(ANA, Answer("strike"), before.match.asked) for _ in range(50))
    outcomes = await asyncio.gather(*clicks, return_exceptions=True)

    assert outcomes.count(None) == 1
    assert sum(isinstance(outcome, Refusal) for outcome in outcomes) == 49
    assert (await desk.loaded()).row.last_step == before.row.last_step + 1
    assert len(die.rolled) == 2


async def test_twenty_simultaneous_hits_all_land(desk):
    await desk.face_off(bonus_endurance="20")

    async def hit():
        async with desk.act_on_match(MOD) as action:
            rulings.damage(action, "Ben", "1", "")

    await asyncio.gather(*(hit() for _ in range(20)))
    assert endurance(await desk.loaded()) == [23, 3]


async def test_an_interaction_sent_twice_is_applied_once(desk):
    await desk.face_off()

    async def hit():
        async with desk.act_on_match(replace(MOD, interaction_id=7)) as action:
            rulings.damage(action, "Ben", "1", "")

    await hit()
    with pytest.raises(AlreadyHandled):
        await hit()
    assert endurance(await desk.loaded()) == [3, 2]


async def test_two_simultaneous_challenges_open_one_match(desk):
    async def challenge(caller):
        async with desk.new_match(caller, "faceoff", {}) as action:
            await lobby.join(action)

    outcomes = await asyncio.gather(challenge(ANA), challenge(BEN), return_exceptions=True)

    assert outcomes.count(None) == 1
    assert "already has a Face Off match" in str(next(filter(None, outcomes)))


async def test_an_action_that_fails_halfway_stores_nothing(desk):
    await desk.face_off()
    before = await desk.loaded()

    with pytest.raises(Refusal):
        async with desk.act_on_match(MOD) as action:
            rulings.damage(action, "Ben", "1", "")
            rulings.damage(action, "Nobody", "1", "")

    assert (await desk.loaded()).match == before.match


async def test_another_server_cannot_reach_a_match_by_its_id(desk):
    await desk.face_off()
    match_id = (await desk.loaded()).row.id

    for named in (match_id, None):
        with pytest.raises(Refusal, match=r"no (such )?match"):
            async with desk.referee.act_on_match(replace(MOD, guild_id=5), named):
                pass
