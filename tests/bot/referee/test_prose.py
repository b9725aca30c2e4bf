"""What a player writes is shown, or is still there."""

from bot.referee.match import Orders
from rules import codec
from tests.support.scenes import encounter, face_off
from tests.support.server import plain, said


async def write(server, actor, text, form=None):
    return await actor.submit_modal(form or await server.slash(actor, "match write"), {"post": text})


async def draft(server, actor):
    (label,) = (await server.slash(actor, "match write")).modal["components"]
    return label["component"].get("value", "")


def channel(server):
    return "\n".join(map(plain, server.public()))


async def test_a_plans_post_is_added_to_the_draft(server):
    await encounter(server)
    await write(server, server.ben, "First")
    await server.slash(server.ben, "match plan", choice="pass", post="Second")
    await server.click(server.ana, "Pass")
    assert "> First\n> Second" in server.last


async def test_dropping_a_plan_keeps_its_prose_and_offers_the_plan_back(server):
    await encounter(server)
    await server.slash(server.ben, "match plan", choice="grapple Ana", post="I lunge")
    dropped = await server.slash(server.ben, "match plan", choice="none")
    assert "grapple target: Ana" in said(dropped) and await draft(server, server.ben) == "I lunge"
    assert "Planned: grapple target: Ana" in said(await server.click(server.ben, "Plan it again", dropped))


async def test_the_prose_of_a_failed_plan_goes_out_with_the_button_that_is_pressed(server):
    await encounter(server)
    await server.slash(server.ben, "match plan", choice="flee", post="I bolt")
    await server.slash(server.ana, "freakfest grapple", target="Ben", dice=[15])
    await server.click(server.ben, "No reaction")
    assert "I bolt" not in channel(server)
    await server.click(server.ben, "Pass")
    assert channel(server).count("I bolt") == 1


async def test_a_draft_goes_out_with_the_move_that_the_bot_plays(server):
    await face_off(server)
    await write(server, server.ana, "Back soon")
    await server.slash(server.ana, "match away", dice=[10, 10])
    assert "Back soon" in plain(server.latest(2)[0])


async def test_the_post_of_a_refused_move_becomes_the_draft_and_is_not_doubled_by_a_retry(server):
    await encounter(server)
    told = await server.refused(server.ben, "freakfest flee", post="I bolt")
    assert "not your turn" in told and "Your post is kept" in told
    await server.click(server.ana, "Pass")
    await server.slash(server.ben, "freakfest pass", post="I bolt")
    assert channel(server).count("I bolt") == 1


async def test_a_refused_post_with_no_seat_to_wait_for_is_handed_back(server):
    assert "My *best* line" in await server.refused(server.ana, "roll", dice="1d", post="My *best* line")
    assert "My best line" in await server.refused(server.ana, "freakfest flee", post="My best line")


async def test_two_posts_of_the_greatest_length_are_each_shown_whole(server):
    await encounter(server)
    await write(server, server.ana, "a" * 3999 + "!")
    await server.slash(server.ana, "freakfest pass", post="b" * 3999 + "?")
    entries = (await server.export())["steps"][-1]["entries"]
    assert [len(entry["text"]) for entry in entries if entry["tone"] == "prose"] == [4000, 4000]
    assert "a!" in channel(server) and "b?" in channel(server)


async def test_a_post_that_would_overfill_the_draft_is_refused_and_handed_back(server):
    await encounter(server)
    await write(server, server.ben, "a" * 4000)
    told = await server.refused(server.ben, "match plan", choice="pass", post="q" * 4000)
    assert "8,001 characters" in told and told.count("q") == 4000
    assert await draft(server, server.ben) == "a" * 4000


async def test_a_long_dispute_is_shown_to_its_end(server):
    await encounter(server)
    await server.slash(server.ana, "match dispute", reason="un_fair " * 499 + "The end.")
    assert channel(server).partition("📣")[0].count("un_fair") == 499 and "The end." in channel(server)


async def test_a_stand_in_can_neither_read_nor_overwrite_the_players_draft(server):
    cy = server.member("Cy")
    await face_off(server)
    await write(server, server.ana, "Mine")
    await server.slash(server.ana, "match away", stand_in=cy)
    assert await draft(server, cy) == ""
    await write(server, cy, "Theirs")
    await server.click(cy, "Strike", dice=[10, 10])
    story = plain(server.latest(2)[0])
    assert "Mine" in story and "Theirs" in story


async def test_a_form_does_not_overwrite_what_was_kept_after_it_opened(server):
    await encounter(server)
    form = await server.slash(server.ben, "match write")
    await server.slash(server.ben, "freakfest flee", post="Kept")
    await write(server, server.ben, "Typed", form)
    assert await draft(server, server.ben) == "Kept\nTyped"


async def test_a_draft_goes_out_when_the_match_ends_and_comes_back_if_that_is_undone(server):
    await encounter(server)
    await write(server, server.ben, "Last words")
    ended = await server.slash(server.mod, "mod end")
    assert "never came" in server.last and "Last words" in server.last
    await server.click(server.mod, "Undo", ended)
    assert await draft(server, server.ben) == "Last words"


def test_prose_that_a_released_version_stored_in_a_plan_becomes_the_draft():
    stored = (
        '{"plan": {"key": "action", "answer": {"choice": "pass"}, "post": "Planned"}, "draft": "Drafted"}'
    )
    orders = codec.load(Orders, stored)
    assert (orders.draft, orders.plan.post) == ("Planned\nDrafted", "")
