"""The same dice and choices give the same match at either pace."""

import random
from contextlib import suppress

import pytest

from bot.referee import history, orders
from bot.referee.autoplay import Autoplay
from bot.referee.caller import Caller
from bot.referee.match import Auto, Orders, Seat
from rules import codec
from rules.edits import Begin, Join
from rules.refusal import Refusal
from rules.registry import GAMES
from tests.support.desk import CHANNEL, GUILD, MOD, Desk
from tests.support.dice import seeded_die
from tests.support.random_play import lineup, random_answer

pytestmark = pytest.mark.usefixtures("without_threads")


async def begin(desk, game, seed, pace):
    """In turns a person answers for every seat, so that the test can give each answer."""
    options, entrants = lineup(game, seed)
    async with desk.new_match(MOD, game.key, options, pace=pace) as action:
        for user_id, entrant in enumerate(entrants, 1):
            automatic = pace == "rounds" and entrant.npc and user_id > 1
            action.match.seats.append(Seat(entrant.name, user_id))
            action.match.orders[entrant.name] = Orders(
                Auto.EVERYTHING if automatic else Auto.OFF, retarget=seed % 2 == 0
            )
            action.play(Join(entrant.name, codec.dump(entrant.recruit), entrant.side, entrant.npc))
        action.play(Begin())


async def outcome(desk):
    async with desk.referee.read_match(MOD) as reader:
        return reader.match.position, [
            entry for chapter in await history.chapters(reader) for entry in chapter.entries
        ]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(
    "game", [game for game in GAMES.values() if game.has_rounds], ids=lambda game: game.key
)
async def test_a_match_in_rounds_is_the_match_that_its_choices_make_in_turns(game, seed, monkeypatch):
    rng, choices, respond = random.Random(seed), [], Autoplay.__call__

    def recording(self, ask):
        if (answer := respond(self, ask)) is not None:
            choices.append(answer)
        return answer

    async with Desk("sqlite://", seeded_die(seed)) as desk:
        with monkeypatch.context() as patch:
            patch.setattr(Autoplay, "__call__", recording)
            await begin(desk, game, seed, "rounds")
            for _ in range(30):
                loaded = await desk.loaded()
                if loaded.ask is None:
                    break
                assert loaded.in_round or loaded.ask.seat is None or loaded.ask.suggested is None
                user_id = rng.choice(loaded.called_users or [None])
                with suppress(Refusal):
                    async with desk.act_on_match(
                        Caller(GUILD, CHANNEL, user_id) if user_id else MOD
                    ) as action:
                        ask = orders.ask_to_move(action) if user_id else action.loaded.ask
                        if ask.seat is None:
                            action.play(answer=ask.safe)
                        else:
                            await orders.move(action, ask, random_answer(ask, rng))
        in_rounds = await outcome(desk)

    async with Desk("sqlite://", seeded_die(seed)) as desk:
        await begin(desk, game, seed, "turns")
        for choice in choices:
            async with desk.act_on_match(MOD) as action:
                action.play(answer=choice)
        assert len(choices) > 3 and await outcome(desk) == in_rounds
