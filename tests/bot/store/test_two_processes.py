from collections import Counter

from rules.board import MODERATOR
from tests.support.databases import at_once
from tests.support.desk import Desk


async def test_two_processes_answering_one_ask_apply_one_answer(database_url, die):
    async with Desk(database_url, die) as desk:
        await desk.face_off()
        before = await desk.loaded()

        outcomes = await at_once(f"strike 10 {before.match.asked}", "-m", "tests.support.rival", database_url)

        assert Counter(outcomes) == {"done": 1, "refused": 19}
        assert (await desk.loaded()).row.last_step == before.row.last_step + 1


async def test_two_processes_hitting_one_seat_lose_no_hit(database_url, die):
    async with Desk(database_url, die) as desk:
        await desk.face_off(bonus_endurance="20")

        outcomes = await at_once("hit 10 Ben", "-m", "tests.support.rival", database_url)

        assert outcomes == ["done"] * 20
        assert [seat.meters[0].value for seat in (await desk.loaded()).board(MODERATOR).seats] == [23, 3]
