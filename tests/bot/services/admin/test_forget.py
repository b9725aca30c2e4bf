import pytest

from tests.bot.cogs.freakfest.season import fight, give
from tests.support.databases import (
    as_a_later_release_stores_it,
    contents,
    file_of,
    on_disk,
    sql,
    with_a_match,
)
from tests.support.desk import ANA, GUILD
from tests.support.server import Server, said

PROSE = "a whispered confidence"


@pytest.fixture
def zed(server):
    """The user who is forgotten."""
    return server.member("Zedekiah")


@pytest.fixture
def forget(dicewarden, server, database_url, tmp_path):
    """Forgets a member under a running bot, checks that no trace is left, and gives what was printed."""

    async def run(member, *traces):
        before = repr(await contents(database_url))
        traces = [str(member.id), *traces]
        assert [trace for trace in traces if trace not in before] == []

        ran = await dicewarden("forget", "--user", member.id, "--yes")

        assert not ran.failed, ran
        after = repr(await contents(database_url)).lower()
        assert not (await dicewarden("doctor")).failed
        raw = b"".join(on_disk(tmp_path).values()).lower()
        assert [trace for trace in traces if trace.lower() in after or trace.lower().encode() in raw] == []
        await server.restart()
        return ran.out

    return run


async def log_of(server):
    return (await server.file(server.mod, "match export", format="markdown")).decode()


async def test_their_match_ends_and_the_opponent_keeps_the_record(server, zed, forget):
    await server.dnd_sheet(server.ben)
    await server.dnd_sheet(zed, "Quillon", features="knows the tides")
    await server.slash(
        zed, "faceoff challenge", opponent=server.ben, first="me", bonus_endurance=9, post=PROSE
    )
    await server.click(server.ben, "Accept")
    await server.slash(server.ben, "match plan", choice="strike", post="Ben glares at _Quillon_.")
    await server.slash(zed, "match answer", choice="strike", post=f"{PROSE}, again", dice=[10, 10, 10, 10])
    await server.slash(zed, "match dispute", reason="my own grievance")
    await server.slash(
        server.mod, "mod adjust", seat="Quillon", field="fouls", by=1, reason=f"{zed.id} swore"
    )

    out = await forget(zed, "Zedekiah", "Quillon", PROSE, "knows the tides", "my own grievance")

    assert "1 character" in out
    assert f"Ended the match in channel {server.channel.id}" in out
    assert "A player's data has been deleted" in server.last
    assert "Ben glares at" in await log_of(server)
    assert "Forgotten player" in await log_of(server)
    assert "nothing left to undo" in await server.refused(server.mod, "mod undo", reason="oops")
    assert "is over" in said(await server.slash(server.ben, "match status"))
    await server.slash(server.ben, "faceoff challenge")
    assert (await server.export())["status"] == "lobby"


async def test_an_encounter_gives_the_others_their_characters_back(server, zed, forget, database_url):
    await server.slash(server.mod, "freakfest start")
    for member in (zed, server.ben):
        await server.freak_sheet(member)
        await server.slash(member, "match join", side=member.name[0])
    await server.slash(server.mod, "match begin")
    await server.slash(server.mod, "mod damage", targets="all", amount="3")

    await forget(zed, "Zedekiah")

    [ben] = (await contents(database_url))["characters"]
    assert '"health":17' in ben[8]
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ben, "match join")
    assert (await server.seats())["Ben"]["health"] == 17


@pytest.mark.parametrize("game", ["duel", "olympics", "freakfest"])
async def test_a_lobby_goes_on_without_them(server, zed, forget, game):
    await server.slash(server.mod if game == "freakfest" else zed, f"{game} start")
    for member in (zed, server.ana, server.ben):
        await server.freak_sheet(member)
        await server.slash(member, "match join")

    await forget(zed, "Zedekiah")

    await server.slash(server.mod, "match begin")
    assert set(await server.seats()) == {"Ana", "Ben"}
    assert (await server.export())["status"] == "open"


async def test_a_match_goes_on_without_its_moderator(server, forget):
    staff = server.guild.create_role("Judges")
    await server.slash(server.mod, "setup", moderator_role=staff)
    judge = server.member("Zedekiah", staff)
    await server.slash(judge, "freakfest start")
    await server.freak_sheet(server.ben)
    await server.slash(server.ben, "match join")
    npc = (await server.suggestions(judge, "mod add", "npc"))[0]
    await server.slash(judge, "mod add", npc=npc)
    await server.slash(judge, "match begin")
    await server.slash(judge, "mod damage", targets="Ben", amount="1d4 a private label", reason=PROSE)
    before = await server.seats(), await server.waiting()

    await forget(judge, "Zedekiah", PROSE, "a private label")

    assert (await server.seats(), await server.waiting()) == before
    assert "plays it safe for" in said(await server.slash(server.mod, "mod skip"))


async def test_the_bot_takes_over_from_a_stand_in(server, zed, forget):
    await server.dnd_sheet(server.ana)
    await server.dnd_sheet(server.ben)
    await server.slash(server.ana, "faceoff challenge", first="me", bonus_endurance=9)
    await server.click(server.ben, "Accept")
    await server.slash(server.ana, "match away", stand_in=zed)
    await server.slash(zed, "match answer", choice="strike", post=PROSE, dice=[10, 10])
    await server.slash(zed, "match plan", choice="strike", post="a planned flourish")
    await server.slash(server.ben, "match answer", choice="strike", post="Ben's own words", dice=[10] * 4)
    await server.slash(zed, "match plan", choice="strike", post="a waiting flourish")

    await forget(zed, "Zedekiah", PROSE, "flourish")

    await server.slash(server.ben, "match answer", choice="strike", dice=[10] * 4)
    assert await server.waiting() == ("Ben", "strike")
    assert "own words" in await log_of(server)


async def test_a_player_whom_a_moderator_brought_in_is_not_named(server, zed, forget, database_url):
    await server.dnd_sheet(zed, "Quillon")
    await server.slash(server.mod, "duel start")
    await server.slash(server.mod, "mod add", player=zed)
    await forget(zed, "Quillon")
    assert "Zedekiah" not in repr(await contents(database_url))


@pytest.mark.parametrize("game", ["faceoff", "duel", "freakfest"])
@pytest.mark.parametrize("they_won", [False, True])
async def test_the_result_of_their_match_stands(server, zed, forget, game, they_won):
    for member in (zed, server.ben):
        await server.freak_sheet(member)
    if game == "faceoff":
        await server.slash(zed, "faceoff challenge", first="me")
        await server.click(server.ben, "Accept")
    else:
        await server.slash(server.mod, f"{game} start")
        for member in (zed, server.ben):
            await server.slash(member, "match join", side=member.name[0])
        await server.slash(server.mod, "match begin")
    await server.slash(server.ben if they_won else zed, "match yield")
    if (await server.export())["status"] != "finished":
        await server.slash(server.mod, "mod end")
    assert (await server.export())["winners"] == ["Zedekiah" if they_won else "Ben"]

    await forget(zed, "Zedekiah")

    assert (await server.export())["winners"] == ["Forgotten player" if they_won else "Ben"]


async def test_a_challenge_to_them_is_called_off(server, zed, forget):
    await server.slash(server.ana, "faceoff challenge", opponent=zed)
    await forget(zed, "Zedekiah")
    assert (await server.export())["status"] == "finished"


async def test_what_was_theirs_alone_is_deleted(server, zed, forget, database_url):
    await server.slash(
        zed, "faceoff challenge", npc=(await server.suggestions(zed, "faceoff challenge", "npc"))[0]
    )
    await zed.slash(server.channel, "roll", dice="1d20", secret=True, post=PROSE)
    await server.slash(zed, "whiff", dice=[7])
    await server.slash(server.ben, "whiff", foe="Zedekiah", dice=[7])

    out = await forget(zed, "Zedekiah", PROSE)

    assert "Deleted 1 match, 2 rolls and 1 audit line." in out
    stored = await contents(database_url)
    assert (stored["matches"], len(stored["rolls"])) == ([], 1)
    assert "Ben" in said(await server.slash(server.ben, "whiff", status=True))


@pytest.mark.parametrize("name", ["Ben", "hit", "name", 'a "b" \\', "Żó(ł"])
async def test_an_awkward_name_spoils_nobody_elses_record(server, zed, forget, name):
    await server.dnd_sheet(zed, name)
    await server.slash(server.ben, "faceoff challenge", first="me")
    await server.click(zed, "Accept")
    await server.slash(server.ben, "match answer", choice="strike", dice=[15, 10])

    await forget(zed)

    entries = [entry for step in (await server.export())["steps"] for entry in step["entries"]]
    assert {entry["seat"] for entry in entries} == {None, "Ben", "Forgotten player"}


async def test_a_server_is_forgotten_and_its_neighbour_is_not(
    dicewarden, server, database_url, die, tmp_path
):
    async def fill(place):
        await place.slash(place.mod, "setup", turn_limit="3d")
        await place.slash(place.mod, "mod weapon", name=f"Axe {place.guild.id}", kind="melee", damage="3")
        await place.dnd_sheet(place.ana)
        await place.slash(place.ana, "faceoff challenge", post=f"In {place.guild.id}")
        await place.slash(place.ana, "whiff", dice=[7])

    await fill(server)
    before = await contents(database_url)
    doomed = Server(server.env, database_url, die, "Doomed")
    await server.env.settle()
    await fill(doomed)

    ran = await dicewarden("forget", "--server", doomed.guild.id, "--yes")

    assert "Deleted 1 match, 1 character" in ran.out
    assert all(before[table] for table in ("servers", "catalog", "characters", "steps", "audit", "whiffs"))
    assert await contents(database_url) | {"heartbeats": []} == before | {"heartbeats": []}
    assert str(doomed.guild.id).encode() not in b"".join(on_disk(tmp_path).values())


async def test_a_match_that_cannot_be_read_is_deleted(dicewarden, database_url):
    await with_a_match(database_url)
    await sql(database_url, "UPDATE steps SET snapshot = 'Ana' WHERE number = 2")
    assert "Deleted 1 match." in (await dicewarden("forget", "--user", ANA.user_id, "--yes")).out


async def test_copies_that_still_hold_the_data_are_named(dicewarden, sqlite_url):
    await with_a_match(sqlite_url)
    file_of(f"{sqlite_url}.0001.bak").touch()
    ran = await dicewarden("forget", "--server", GUILD, typing="y\n", url=sqlite_url)
    assert "dicewarden.db.0001.bak" in ran.out


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        (["--user", ANA.user_id], "pass --yes"),
        (["--yes"], "either --user ID or --server ID"),
        (["--yes", "--user", ANA.user_id, "--server", GUILD], "either --user ID or --server ID"),
        (["--yes", "--user", "Ana"], "An ID is a number"),
        (["--yes", "--user", "0"], "An ID is a number"),
        (["--yes", "--server", 2**63], "An ID is a number"),
        (["--yes", "--user", "1"], "Nothing is stored of user 1"),
    ],
)
async def test_nothing_is_deleted_by_mistake(dicewarden, database_url, arguments, answer):
    stored = await with_a_match(database_url)
    ran = await dicewarden("forget", *arguments)
    assert answer in (ran.refusal or ran.out)
    assert await contents(database_url) == stored


@pytest.mark.parametrize("name", ["Bat", "Baseball", "Baseball Bat"])
async def test_their_name_stays_where_it_is_the_name_of_something_else(
    server, zed, forget, database_url, name
):
    await server.freak_sheet(zed, name)
    await server.freak_sheet(server.ben)
    await give(server, "Ben", "Baseball Bat")

    await forget(zed)

    assert "Baseball Bat" in said(await server.slash(server.ben, "character history"))
    assert "Forgotten" not in repr(await contents(database_url))


async def test_a_weapon_keeps_its_name_in_the_log_of_their_match(server, zed, forget):
    await server.freak_sheet(zed, "Bat")
    await server.freak_sheet(server.ben)
    await fight(server, zed, server.ben)
    await give(server, "Ben", "Baseball Bat")

    await forget(zed)

    log = await log_of(server)
    assert "Baseball Bat" in log
    assert "Bat" not in log.replace("Baseball Bat", "")


async def test_a_shared_match_that_refuses_is_kept_and_named(dicewarden, database_url):
    await with_a_match(database_url)
    await as_a_later_release_stores_it(database_url)
    before = await contents(database_url)

    ran = await dicewarden("forget", "--user", ANA.user_id, "--yes")

    assert f"Nothing was deleted on server {GUILD}" in ran.refusal
    assert "match 1" in ran.refusal and "newer" in ran.refusal
    assert "Deleted" not in ran.out and "Nothing is stored" not in ran.out
    assert await contents(database_url) == before


@pytest.mark.parametrize("is_over", [False, True])
async def test_a_condition_that_names_them_stays_under_another_name(server, zed, forget, is_over):
    for member in (zed, server.ana, server.ben):
        await server.freak_sheet(member)
    await server.slash(server.mod, "mod catalog", kind="npc", name="Maw", figures="health=9, unique=yes")
    await server.slash(server.mod, "mod condition", seat="Ana", condition="owes Zedekiah")
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ben, "match join")
    await server.slash(server.mod, "mod add", npc="Maw", auto=False)
    await server.slash(server.mod, "match begin")
    await server.slash(server.mod, "mod condition", seat="Maw", condition="hunts Zedekiah")
    await server.slash(server.mod, "mod end") if is_over else None

    await forget(zed, "Zedekiah")

    assert "owes Forgotten player" in said(await server.slash(server.ana, "character show"))
    if not is_over:
        assert "hunts Forgotten player" in said(await server.slash(server.mod, "match status"))


async def test_their_questions_deleted_characters_and_name_in_saved_rolls_go(server, zed, forget):
    await server.freak_sheet(zed, "Oswin")
    await server.freak_sheet(server.ben)
    await server.slash(server.ben, "roll", dice="1d6 for Oswin", save_as="heal")
    await server.slash(zed, "freakfest other", post=PROSE)
    await server.slash(server.mod, "mod damage", targets="Oswin", amount="1")
    form = await server.click(server.mod, "Reply", await server.slash(server.mod, "inbox"))
    await server.fill(server.mod, form, words="Noted.", where=["privately"])
    await server.slash(zed, "character delete", name="Oswin")

    await forget(zed, "Oswin", PROSE)

    assert "for Forgotten player" in said(await server.slash(server.ben, "roll", dice="heal"))


async def test_a_private_fight_that_they_could_read_keeps_no_id_of_theirs(server, zed, forget):
    den = server.private_channel("den", zed, server.ben)
    for player in (server.ana, server.ben):
        await server.freak_sheet(player)
    await server.slash(server.mod, "freakfest start", channel=den)
    await server.slash(server.ben, "match join", channel=den)
    await server.slash(server.mod, "mod damage", targets="all", amount="3")

    await forget(zed)

    assert "17/20" in said(await server.slash(server.ana, "character show", name="Ben"))
