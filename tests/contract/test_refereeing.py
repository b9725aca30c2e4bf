"""What the referee promises for every registered game, through the real store."""

import random
from contextlib import suppress

import pytest

from bot.referee import deadlines, orders, prose, turns, undo
from bot.referee import history as record
from bot.referee.caller import Caller
from bot.referee.match import Auto, Orders, Seat
from bot.referee.match_action import NothingToDo
from bot.views import export
from bot.views.announcement import announcement
from bot.views.panel import drafted, panel
from rules import codec
from rules.asks import Answer
from rules.board import PUBLIC
from rules.edits import Begin, Join
from rules.refusal import Refusal
from rules.registry import GAMES
from tests.support.desk import CHANNEL, GUILD, MOD, Desk
from tests.support.dice import seeded_die
from tests.support.limits import assert_card_fits
from tests.support.random_play import lineup, random_answer, random_edit

pytestmark = [
    pytest.mark.usefixtures("without_threads"),
    pytest.mark.parametrize("seed", range(3)),
    pytest.mark.parametrize("game", GAMES.values(), ids=GAMES),
]


@pytest.fixture
async def desk(database_url, game, seed):
    """A begun match whose NPCs play themselves, with their numbers hidden."""
    options, entrants = lineup(game, seed)
    async with Desk(database_url, seeded_die(seed)) as desk:
        options = {name: str(value) for name, value in options.items()}
        async with desk.new_match(MOD, game.key, options, "1h") as action:
            for user_id, entrant in enumerate(entrants, 1):
                npc = entrant.npc and user_id > 1
                action.match.seats.append(Seat(entrant.name, user_id, npc))
                action.match.orders[entrant.name] = Orders(Auto.EVERYTHING if npc else Auto.OFF, hidden=npc)
                action.play(Join(entrant.name, codec.dump(entrant.recruit), entrant.side, entrant.npc))
            action.play(Begin())
        yield desk


async def act(desk, rng):
    """One random action that changes the match: an answer, or now and then a ruling."""
    while rng.random() < 0.2:
        with suppress(Refusal):
            async with desk.act_on_match(MOD) as action:
                action.play(random_edit(action.game, action.loaded.progress.state, rng))
            return action
    async with desk.act_on_match(MOD) as action:
        await turns.answer(action, action.loaded.ask, random_answer(action.loaded.ask, rng))
    return action


async def take_back(desk):
    async with desk.act_on_match(MOD) as action:
        await undo.undo(action, "a test")


def standing(loaded):
    match = loaded.match
    return match.position, match.seats, match.orders, match.status, loaded.awaited_user, loaded.row.open_in


async def test_undo_after_any_action_restores_exactly_the_state_before_it(desk, seed):
    rng, history = random.Random(seed), []
    while len(history) < 12 and not (before := await desk.loaded()).match.position.over:
        await act(desk, rng)
        await take_back(desk)
        assert standing(await desk.loaded()) == standing(before)
        history.append(before)
        await act(desk, rng)

    for before in reversed(history):
        await take_back(desk)
        assert standing(await desk.loaded()) == standing(before)


async def test_a_match_that_nobody_touches_pauses_or_ends(desk):
    for _ in range(200):
        row = (await desk.loaded()).row
        if row.due is None:
            break
        desk.now = row.due
        async with desk.referee.act_on_match(Caller(GUILD, CHANNEL)) as action:
            await deadlines.tick(action)
    assert (await desk.loaded()).match.status in ("paused", "finished")


async def test_every_message_fits_discord_and_hidden_figures_stay_hidden(desk, seed):
    rng = random.Random(seed)
    for _ in range(25):
        if (await desk.loaded()).match.position.over:
            break
        action = await act(desk, rng)
        loaded, ask = action.loaded, action.loaded.ask
        pages, _ = announcement(loaded, loaded.visible(action.news.entries, PUBLIC), "Moderators")
        pages += [
            panel(loaded, ask, "", drafted(ask, option.value, {})) for option in (ask.options if ask else [])
        ]
        for card in pages:
            assert_card_fits(card)

    async with desk.referee.read_match(Caller(GUILD, CHANNEL, 1)) as reader:
        chapters, hidden = await record.chapters(reader), reader.match.hidden
    for entry in (entry for chapter in chapters for entry in chapter.entries):
        assert not (entry.change and entry.change.seat in hidden)
        assert not (
            entry.seat in hidden and ((entry.roll and entry.roll.terms) or (entry.pool and entry.pool.built))
        )
    assert not any(
        seat.meters or seat.details
        for seat in reader.loaded.board(reader.viewer).seats
        if seat.name in hidden
    )
    assert all(write(reader.loaded, reader.viewer, chapters) for _, write in export.FORMATS.values())


async def test_every_post_is_shown_once_or_is_still_there_to_edit_or_is_handed_back(desk, seed):
    rng, written, returned = random.Random(seed), [], []
    players = [seat.user_id for seat in (await desk.loaded()).match.seats if not seat.npc]

    async def write(action, post):
        orders.draft(action, f"{orders.own_draft(action)}\n{post}")

    async def plan(action, post):
        ask = orders.coming_ask(action)
        if rng.random() < 0.2:
            orders.drop_plan(action, action.match.seat(ask.seat), post)
        else:
            orders.queue(action, ask, rng.choice([Answer("moonwalk"), *[random_answer(ask, rng)] * 3]), post)

    async def move(action, post):
        ask = turns.own_ask(action)
        await turns.answer(action, ask, random_answer(ask, rng), post)

    async def hand_over(action):
        if action.match.orders[action.own_seat().name].away:
            orders.come_back(action)
        else:
            orders.step_away(action, rng.choice([None, (99, "Stand-in"), (99, "Stand-in")]))

    for number in range(60):
        loaded, post, chance = await desk.loaded(), f"<post {number}>", rng.random()
        user_id = rng.choice([*players, 99, *[loaded.awaited_user or players[0]] * 2])
        caller = Caller(GUILD, CHANNEL, user_id, f"User {user_id}")
        with suppress(Refusal, NothingToDo):
            if chance < 0.15 or loaded.match.position.over:
                await take_back(desk)
            elif chance < 0.3:
                desk.now = loaded.row.due or desk.now
                async with desk.referee.act_on_match(Caller(GUILD, CHANNEL)) as action:
                    await deadlines.tick(action)
            elif chance < 0.4:
                async with desk.act_on_match(caller) as action:
                    await hand_over(action)
            else:
                try:
                    async with desk.act_on_match(caller) as action:
                        await rng.choice([write, plan, move])(action, post)
                except Refusal:
                    async with desk.act_on_match(caller) as action:
                        orders.add_to_draft(action, post)
                written.append((user_id, post))
                returned += action.handed_back
    async with desk.referee.read_match(MOD) as reader:
        chapters = await record.chapters(reader)
    assert len(written) > 5
    for author, post in written:
        shown = [c.voided for c in chapters for entry in c.entries for _ in range(entry.text.count(post))]
        waiting = "\n".join(prose.unshown(reader.match, author)).count(post)
        is_elsewhere = shown or any(post in text for text in returned)
        # A showing that was undone is in the log still, and its post may go out once more.
        assert shown.count(False) + waiting == 1 or (is_elsewhere and all(shown) and not waiting), post
