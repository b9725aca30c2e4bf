from bot.demo.reading import labels_of, text_of
from tests.support.scenes import encounter, face_off, health
from tests.support.server import Server, plain, said


async def test_acting_out_of_turn_or_for_someone_else_changes_nothing(server):
    await face_off(server)
    before = await server.export()

    for intruder in (server.ben, server.mod, server.member("Cy")):
        click = await server.click(intruder, "Strike")
        assert click.ephemeral and "Waiting on Ana" in said(click)
        assert "not your turn" in await server.refused(intruder, "match answer", choice="strike")
    assert await server.export() == before


async def test_an_old_button_says_what_is_awaited_now(server):
    await face_off(server)
    old = await server.slash(server.ana, "match status")
    await server.click(server.ana, "Strike", dice=[10, 10])
    await server.click(server.ben, "Strike", dice=[10, 10])
    before = await server.export()

    click = await server.click(server.ana, "Strike", old)

    assert "earlier turn" in said(click) and "Waiting on Ana" in said(click)
    assert await server.export() == before


async def test_only_the_latest_message_has_buttons(server):
    await face_off(server)
    await server.click(server.ana, "Strike", dice=[10, 10])
    await server.slash(server.ben, "match answer", choice="strike", dice=[10, 10])

    assert [bool(labels_of(message)) for message in server.public()] == [False, False, False, True]


async def test_the_wrong_command_names_what_is_awaited(server):
    await encounter(server)
    assert "another game" in await server.refused(server.ana, "faceoff flinch")
    assert "Choose Ben" in await server.refused(server.ana, "freakfest attack", target="Zed")
    await server.slash(server.ana, "freakfest attack", target="ben", weapon="baseball bat", dice=[15])

    assert "Dodge" in await server.refused(server.ben, "freakfest flee")


async def test_play_goes_on_after_a_restart_between_a_hit_and_its_dodge(server):
    await encounter(server)
    await server.slash(server.ana, "freakfest attack", target="Ben", weapon="Baseball Bat", dice=[15])
    assert await health(server) == {"Ana": 20, "Ben": 20}

    await server.restart()
    await server.click(server.ben, "Dodge", dice=[10])

    # 10 + 2 DEX ties 15 − 3, so half of the bat's 4 lands.
    assert await health(server) == {"Ana": 20, "Ben": 18}
    assert await server.waiting() == ("Ben", "action")


async def test_an_attack_is_put_together_on_a_panel_that_outlives_a_restart(server):
    await encounter(server, npc="Security Guard")
    panel = await server.click(server.ana, "Attack")
    assert panel.ephemeral and "Pick the target" in said(panel)
    panel = await server.pick(server.ana, panel, "target", "Ben")

    await server.restart()
    panel = await server.pick(server.ana, panel, "weapon", "Baseball Bat")
    await server.click(server.ana, "Attack", panel, dice=[15])

    assert "Ana attacks Ben" in server.last and "Baseball Bat" in server.last


async def test_every_suggested_answer_is_for_the_awaited_player_only(server):
    await encounter(server, npc="Security Guard")

    assert "attack Security Guard" in await server.suggestions(server.ana, "match answer", "choice", "att")
    assert await server.suggestions(server.ben, "match answer", "choice") == []


async def test_servers_never_see_each_others_data(server):
    await encounter(server)
    other = Server(server.env, server.url, server.die, "Elsewhere")
    ana = other.guild.add_member(server.ana.user)
    await server.env.settle()

    assert "No match" in said(await other.slash(ana, "match list"))
    assert await other.suggestions(other.mod, "mod move", "match") == []
    assert "no open match" in await other.refused(other.mod, "mod move", match="1")
    await other.slash(other.mod, "freakfest start")
    assert "/freakfest sheet" in await other.refused(ana, "match join")


async def test_a_character_sits_in_one_encounter_at_a_time(server):
    await encounter(server)
    alley = server.guild.create_text_channel("alley")
    await server.slash(server.mod, "freakfest start", channel=alley)
    assert "already in another" in await server.refused(server.ana, "match join", channel=alley)

    await server.slash(server.mod, "mod damage", targets="Ana", amount="6")
    await server.slash(server.mod, "mod end")
    await server.slash(server.ana, "match join", channel=alley)
    assert (await server.seats(channel=alley))["Ana"]["health"] == 14


async def test_leaving_a_lobby_frees_the_character(server):
    await server.freak_sheet(server.ana)
    await server.slash(server.mod, "freakfest start")
    await server.slash(server.ana, "match join")
    await server.slash(server.ana, "match yield")
    assert await server.seats() == {}

    alley = server.guild.create_text_channel("alley")
    await server.slash(server.mod, "freakfest start", channel=alley)
    await server.slash(server.ana, "match join", channel=alley)
    assert list(await server.seats(channel=alley)) == ["Ana"]


async def test_only_the_host_begins_and_only_a_moderator_starts_an_encounter(server):
    assert "Only a moderator" in await server.refused(server.ana, "freakfest start")
    await server.slash(server.mod, "freakfest start")
    assert "at least" in await server.refused(server.mod, "match begin")
    assert "Only a moderator" in await server.refused(server.ana, "match begin")
    assert "Only a moderator" in await server.refused(server.ana, "mod add", npc="Prankster")


async def test_names_and_prose_stay_text(server):
    await server.dnd_sheet(server.ana, name="**@everyone** <@1>")
    await server.slash(
        server.ana, "faceoff challenge", opponent=server.ben, post="# Big\n[x](http://a.b) ||s||"
    )

    text = text_of(server.public()[-2])
    assert r"\*\*@everyone\*\* @someone" in text
    assert r"> \# Big" in text and r"> \[x\](http://a.b) ||s||" in text


async def test_a_long_post_from_the_form_goes_out_with_the_next_move(server):
    await face_off(server)
    prose = "*" * 3990 + " The end."
    form = await server.click(server.ana, "Write")
    await server.restart()
    assert (await server.ana.submit_modal(form, {"post": prose})).ephemeral
    assert "The end." not in said(await server.slash(server.ben, "match log"))

    await server.click(server.ana, "Strike", dice=[10, 10])

    story = plain(server.latest(2)[0])
    assert "The end." in story and "-# strike d20" in story
    last_page = await server.slash(server.ben, "match log")
    assert "The end." in said(last_page)
    assert "The end." not in said(await server.click(server.ben, "Previous", last_page))


async def test_a_mention_stands_for_that_players_seat(server):
    await encounter(server, npc="Security Guard")
    await server.slash(server.ana, "freakfest grapple", target=server.ben.mention, dice=[15])
    assert await server.waiting() == ("Ben", "reaction")


async def test_the_board_names_the_sides_even_of_one_member_each(server):
    await encounter(server)
    assert "Rivals" in server.last and "Players" in server.last
