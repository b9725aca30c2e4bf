"""A public act on everyone does not single out someone whom something befell in private."""

import pytest

from tests.bot.cogs.checks.sheets import call, now_reads, party, stored
from tests.support.scenes import undo
from tests.support.server import plain, said


@pytest.fixture
async def den(server):
    """A channel that only Ben sees. He and Ana are at 15 of 20, as all know."""
    await party(server)
    await server.slash(server.mod, "event start", name="Carnival")
    await server.slash(server.mod, "mod damage", targets="all", amount="5")
    return server.private_channel("den", server.ben)


async def hurt(server, who, amount, **options):
    return said(await server.slash(server.mod, "mod damage", targets=who, amount=str(amount), **options))


async def dies(server, den):
    await hurt(server, "Ben", 40, channel=den)


async def is_hurt(server, den):
    await hurt(server, "Ben", 7, channel=den)


async def is_healed(server, den):
    await server.slash(server.mod, "mod heal", targets="Ben", amount="5", channel=den)


async def fights(server, den):
    await server.slash(server.mod, "freakfest start", channel=den)
    await server.slash(server.ben, "match join", channel=den)
    await server.slash(server.mod, "mod add", npc="Slasher", auto=False, channel=den)
    await server.slash(server.mod, "match begin", channel=den, dice=[20, 1])


async def has_fought(server, den):
    await fights(server, den)
    await server.slash(server.mod, "mod end", channel=den)


async def ben(server, reader, **options):
    return said(await server.slash(reader, "character show", name="Ben", kind="freakfest", **options))


def posts(server, channel=None):
    return "\n".join(map(plain, server.public(channel)))


@pytest.mark.parametrize("who", ["all", "Ana, Ben"])
async def test_a_ruling_keeps_a_private_death_and_tells_the_moderator_so(server, den, who):
    await dies(server, den)
    assert "has happened to Ben" in await hurt(server, who, 3) and "has happened" not in posts(server)
    assert "Ben takes 3 damage. Health 15 → 12" in server.last and "12/20" in await ben(server, server.ana)
    assert "Dead" in await ben(server, server.mod) and "Dead" in await ben(
        server, server.ben, public=True, channel=den
    )
    await undo(server)
    assert "15/20" in await ben(server, server.ana) and "Dead" in await ben(server, server.ben)


@pytest.mark.parametrize(
    ("secret", "health"), [(dies, -25), (is_hurt, 10), (is_healed, 20), (fights, 15), (has_fought, 15)]
)
@pytest.mark.parametrize("in_public", [True, False])
async def test_a_day_gives_rest_to_the_sheet_that_each_reader_knows(server, den, secret, health, in_public):
    await secret(server, den)
    await server.slash(server.mod, "mod day", channel=None if in_public else server.private_channel("staff"))
    assert not in_public or "Ben rests for 1 day. Health 15 → 17" in server.last
    assert "17/20" in await ben(server, server.ana) and (await stored(server))["Ben"][0] == health
    assert f"{health}/20" in (await ben(server, server.ben, public=True, channel=den)).replace("−", "-")


async def test_a_fall_in_a_private_fight_stays_out_of_the_recap(server, den):
    await fights(server, den)
    await hurt(server, "Ben", 13, channel=den)
    await hurt(server, "all", 3)
    assert "Ben takes 3 damage. Health 15 → 12" in server.last
    assert "Knocked out" not in said(await server.slash(server.ana, "event recap"))


async def test_a_private_fights_healing_shows_only_where_the_channel_would_be_told_of_a_false_fall(
    server, den
):
    await fights(server, den)
    await is_healed(server, den)
    await hurt(server, "all", 1)
    assert "Ben takes 1 damage. Health 15 → 14" in server.last
    await hurt(server, "all", 14)
    assert "Ben takes 14 damage. Health 19 → 5" in server.last and "5/20" in await ben(server, server.ana)


async def test_a_check_wounds_a_private_fighter_as_the_channel_knows_them(server, den):
    await fights(server, den)
    await hurt(server, "Ben", 2, channel=den)
    card = await call(server, who="Ben", dc=30, damage="3")
    await server.click(server.ben, "Roll", card, dice=[2])
    assert "15 → 12" in now_reads(server, card) and "13 → 10" in posts(server, den)


@pytest.mark.parametrize("secret", [dies, fights, is_hurt, "cured"])
async def test_a_condition_that_is_lifted_in_public_leaves_the_public_sheet(server, den, secret):
    await secret(server, den) if callable(secret) else None
    await server.slash(server.mod, "mod condition", seat="all", condition="wet")
    if secret == "cured":
        await server.slash(server.mod, "mod condition", seat="Ben", condition="wet", remove=True, channel=den)
    assert "wet" in await ben(server, server.ana)
    await server.slash(server.mod, "mod condition", seat="all", condition="wet", remove=True)
    assert "Ben is no longer wet" in server.last and "wet" not in await ben(server, server.ana)


async def test_an_undos_reason_is_for_those_who_can_read_where_it_was_typed(server, den):
    await fights(server, den)
    await hurt(server, "all", 3)
    preview = await server.slash(server.mod, "mod undo", reason="Ben is the wolf", channel=den)
    await server.click(server.mod, "Undo", preview)
    assert (
        "undoes the 3 damage" in server.last and "wolf" not in posts(server) and "wolf" in posts(server, den)
    )


async def test_a_reader_who_knows_a_part_takes_the_figure_that_was_told(server, den):
    attic = server.private_channel("attic", cy := server.member("Cy"))
    await hurt(server, "Ben", 12, channel=attic)
    await server.slash(server.mod, "mod heal", targets="Ben", amount="12", channel=den)
    await fights(server, den)
    await hurt(server, "all", 14)
    assert "Ben takes 14 damage. Health 15 → 1" in server.last and "1/20" in await ben(server, cy)


async def test_what_changes_nothing_in_truth_still_reaches_the_known_sheet(server, den):
    await is_healed(server, den)
    await server.slash(server.mod, "mod condition", seat="Ben", condition="wet", channel=den)
    await server.slash(server.mod, "mod condition", seat="all", condition="wet")
    await server.slash(server.mod, "mod heal", targets="all", amount="1")
    assert "Ben is healed. Health 15 → 16" in server.last
    assert "16/20" in (sheet := await ben(server, server.ana)) and "wet" in sheet


async def test_the_order_of_names_tells_nothing(server, den):
    await server.slash(server.mod, "freakfest start", channel=den)
    await server.slash(server.ben, "match join", channel=den)
    await server.slash(server.mod, "mod day")
    assert server.last.index("Ana rests") < server.last.index("Ben rests")
    await server.slash(server.mod, "mod end", channel=den)
    await server.freak_sheet(server.member("Cy"))
    await dies(server, den)
    await hurt(server, "all", 40)
    assert "Ana, Ben and Cy · " in said(await server.slash(server.ana, "event recap")).partition("Died")[2]


async def test_a_private_undo_leaves_what_the_channel_was_told(server, den):
    await dies(server, den)
    await hurt(server, "all", 3)
    await server.click(
        server.mod, "Undo", await server.slash(server.mod, "mod undo", reason="No", channel=den)
    )
    assert "12/20" in await ben(server, server.ana) and "15/20" in await ben(server, server.ben)


async def test_a_lowered_base_health_lowers_the_known_health(server, den):
    await is_hurt(server, den)
    await server.slash(server.ben, "character edit", health=12)
    assert "12/12" in await ben(server, server.ana)


async def test_a_players_own_status_has_their_true_sheet_and_a_day_warns_the_moderator(server, den):
    await hurt(server, "Ana", 7, channel=den)
    assert "has happened to Ana" in said(await server.slash(server.mod, "mod day"))
    assert "Ana 10/20" in said(await server.slash(server.ana, "event status")).replace("*", "")


async def test_all_leaves_out_someone_who_was_revived_in_private(server, den):
    await hurt(server, "Ben", 40)
    await server.slash(server.mod, "mod sheet", character="Ben", change="revive", amount=9, channel=den)
    assert "takes them for dead: Ben" in await hurt(server, "all", 3) and "Ben" not in server.last
    assert "Dead" in await ben(server, server.ana) and "9/20" in await ben(server, server.ben)


async def test_a_ruling_that_only_seemed_to_change_something_can_be_undone(server, den):
    await is_healed(server, den)
    await server.slash(server.mod, "mod heal", targets="Ben", amount="1")
    assert "16/20" in await ben(server, server.ana)
    await undo(server)
    assert "15/20" in await ben(server, server.ana) and "20/20" in await ben(server, server.ben)
