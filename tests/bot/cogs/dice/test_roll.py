import pytest
from typer.testing import CliRunner

from bot.cli import app
from bot.cogs.dice.roll_messages import roll_message
from bot.demo.reading import text_of
from bot.referee.caller import Caller
from bot.services.dice import rolls
from bot.store.interactions import AlreadyHandled
from bot.views.text import length
from rules import codec
from rules.dice import DiceError, Result, Roll
from rules.tape import Rolled
from tests.support.server import plain, said, shown
from tests.support.stored import recorded


async def roll(server, text, *faces, actor=None, **options):
    server.die.load(*faces)
    result = await (actor or server.ana).slash(server.channel, "roll", dice=text, **options)
    assert result.acknowledged
    assert not server.die.faces
    return result


async def refusal(server, text):
    result = await roll(server, text)
    assert result.ephemeral
    return said(result)


async def test_each_die_is_shown_with_dropped_ones_struck_and_naturals_marked(server):
    for text, faces, markdown in [
        ("4d6kh3", (1, 4, 5, 6), "4d6kh3 (~~1~~, 4, 5, 6) = **15**"),
        ("1d20+5", (20,), "1d20 (**20**) + 5 = **25** · ✨ natural 20"),
        ("dis", (20, 1), "2d20kl1 (~~20~~, **1**) = **1** · 💀 natural 1"),
        ("2d20", (20, 20), "= **40** · ✨ natural 20 ×2"),
        ("(1d4, 2d6)kh1", (1, 3, 3), "(~~1d4 (1)~~, 2d6 (3, 3))kh1 = **6**"),
        ("2x 1d6*2", (1, 6), "1d6 (1) \\* 2 = **2**\n1d6 (6) \\* 2 = **12**\nTotal: **14**"),
    ]:
        assert text_of(shown(await roll(server, text, *faces))[0]).endswith(markdown)


async def test_inputs_that_have_broken_other_bots_roll_as_meant(server):
    for text, face, understood, total in [
        ("1d12−3", 10, "1d12 - 3", 7),
        ("１ｄ１２–3", 10, "1d12 - 3", 7),
        ("D8 + 1", 5, "1d8 + 1", 6),
        ("1d12 -4", 10, "1d12 - 4", 6),
        ("1d12+-4", 10, "1d12 - 4", 6),
        ("1d20+2 dagger throw", 10, "1d20 + 2 · dagger throw", 12),
        ("1d20 pls be kind", 10, "1d20 · pls be kind", 10),
        ("d20+3 ! it’s fine", 10, "1d20 + 3 · it’s fine", 13),
    ]:
        heading, working = said(await roll(server, text, face)).splitlines()[:2]
        assert heading == f"🎲 Ana rolls {understood}"
        assert working.endswith(f" = {total}")


async def test_what_cannot_be_rolled_is_refused_privately_before_any_die(server):
    for text in ("88888888d77777777", "1d6e>0", "1d6rr<7"):
        assert "1,000" in await refusal(server, text)
    for text, fault in [
        ("1d0", "1d0"),
        ("5/0", "divide by zero"),
        ("2d", "sides is missing after “2d”"),
        ("1d20+", "missing after “1d20+”"),
        ("", "nothing to roll"),
    ]:
        words = await refusal(server, text)
        assert fault in words
        assert "Try " in words
    assert (server.die.rolled, await recorded(server), server.public()) == ([], [], [])


@pytest.mark.parametrize(("text", "count", "face"), [("900d1000", 900, 1000), ("999d6k>0", 999, 6)])
async def test_a_huge_roll_shows_its_total_and_attaches_its_dice(server, text, count, face):
    (message,) = shown(await roll(server, text, *[face] * count))
    assert f"… = {count * face}" in plain(message)
    assert length(text_of(message)) < 500
    assert ", ".join([str(face)] * count) in (await message.attachments[0].read()).decode()


async def test_the_longest_texts_fit(server):
    result = await roll(server, "20x 1d6[" + "*" * 490 + "]", *[2] * 20, post="_" * 4000)
    assert "Total: 40" in said(result)
    assert all(length(text_of(message)) <= 4000 for message in shown(result))


async def test_a_label_shows_as_typed_and_pings_nobody(server):
    result = await roll(server, "1d20 # @everyone **hi**", 7, post="I *lunge*")
    assert r"· @everyone \*\*hi\*\*" in text_of(shown(result)[0])
    assert "> I *lunge*" in text_of(shown(result)[0])
    assert server.env.http_requests[-1].json["data"]["allowed_mentions"] == {"parse": []}


async def test_anyone_rolls_again_as_themselves_even_after_a_restart(server):
    await server.dnd_sheet(server.ana, dexterity=18)
    await server.dnd_sheet(server.ben, "Bram", dexterity=8)
    first = await roll(server, "1d20+dex sneak", 10, post="Softly now")
    assert "= 14" in said(first)
    await server.restart()
    again = said(await server.click(server.ben, "Roll again", first, dice=[10]))
    assert again.startswith("🎲 Ben rolls 1d20 − 1 [dex] · sneak")
    assert "= 9\n-# With the stats of Bram (D&D sheet)" in again
    assert await recorded(server) == [
        (server.guild.id, actor.id, "1d20+dex sneak", [Rolled(20, 10)]) for actor in (server.ana, server.ben)
    ]


async def test_stats_go_by_whole_names_and_abbreviations(server):
    assert "needs a character sheet" in await refusal(server, "1d20+dex")
    await server.dnd_sheet(server.ana, strength=16, wisdom=12, level=5, skills="bluff +7, rope use +2")
    for name, bonus in [
        ("STR", 3),
        ("strength", 3),
        ("deception", 7),
        ("rope_use", 2),
        ("prof", 3),
        ("heal", 1),
    ]:
        assert f"= {10 + bonus}\n" in said(await roll(server, f"1d20+{name}", 10))
    assert "neither dice nor a stat" in await refusal(server, "1d20 - he ducks")


async def test_with_both_kinds_of_sheet_the_latest_choice_decides_except_in_ones_own_match(server):
    await server.freak_sheet(server.ana, "Freak", dexterity=2)
    assert "= 12" in said(await roll(server, "1d20+dex", 10))
    await server.dnd_sheet(server.ana, dexterity=18)
    assert "= 14" in said(await roll(server, "1d20+dex", 10))
    await server.slash(server.mod, "freakfest start")
    assert "= 14" in said(await roll(server, "1d20+dex", 10))
    await server.slash(server.ana, "match join")
    assert "= 12\n-# With the stats of Freak (Freak Fest sheet)" in said(await roll(server, "1d20+dex", 10))
    await server.slash(server.mod, "mod end")
    assert "= 14" in said(await roll(server, "1d20+dex", 10))
    await server.slash(server.ana, "character use", name="Freak")
    assert "= 12" in said(await roll(server, "1d20+dex", 10))
    await server.dnd_sheet(server.ana, "Spare")
    await server.slash(server.ana, "character use", name="Freak")
    await server.slash(server.ana, "character delete", name="Spare")
    assert "= 12" in said(await roll(server, "1d20+dex", 10))


async def test_a_comparison_and_a_doubtful_notation_are_put_in_words(server):
    assert said(await roll(server, "1d20+7>=15", 2)).endswith("1d20 (2) + 7 >= 15 → 9, a failure")
    assert said(await roll(server, "2x 1d20>10", 2, 11)).endswith("11, a success\nSuccesses: 1 of 2")
    assert said(await roll(server, "2d6/2", 3, 4)).endswith("2d6 (3, 4) / 2 = 3.5 → 3")
    assert "Try “8d6/2” to halve it, or “8d6 # half” for a label." in await refusal(server, "8d6 half")


def test_a_roll_that_was_stored_with_a_warning_still_shows_it():
    stored = Roll("8d6", "half", (Result(28, ()),), (), ("“half” is only a label.",))
    throw = codec.load(rolls.Throw, codec.dump(rolls.Throw("Ana", stored)))
    assert "“half” is only a label." in str(roll_message(1, throw))


async def test_mentions_and_emoji_in_a_label_are_names(server):
    result = await roll(server, f"1d20 at <@{server.ben.id}> <:d20:123>", 7)
    assert "rolls 1d20 · at @Ben :d20:" in said(result)


async def test_an_unapproved_sheet_holds_up_only_rolls_that_use_it(server):
    await server.slash(server.mod, "setup", approval=True)
    await server.dnd_sheet(server.ana)
    assert "waiting for a moderator's approval" in await refusal(server, "1d20+dex")
    assert "= 10" in said(await roll(server, "1d20", 10))


async def test_a_secret_roll_is_for_the_roller_and_the_moderators(server):
    result = await roll(server, "1d100 pickpocket", 73, secret=True, post="Sly fingers")
    assert result.ephemeral
    assert "= 73" in plain(shown(result)[0])
    assert server.last == "🔒 Ana rolls in secret.\n-# For them and the moderators only."
    await server.restart()
    for actor, allowed in [(server.ana, True), (server.mod, True), (server.ben, False)]:
        peek = await server.click(actor, "Show me")
        assert peek.ephemeral
        assert [word in said(peek) for word in ("= 73", "pickpocket", "Sly fingers")] == [allowed] * 3
    assert (await recorded(server))[0][3] == [Rolled(100, 73, secret=True)]


async def test_a_secret_roll_goes_to_the_log_channel_and_is_secret_again(server):
    log = server.private_channel("log")
    await server.slash(server.mod, "setup", log_channel=log)
    result = await roll(server, "1d100 pickpocket", 73, secret=True)
    assert "pickpocket: 1d100 (73) = 73" in plain(server.public(log)[-1])
    assert (await server.click(server.ana, "Roll again", shown(result)[0], dice=[41])).ephemeral
    assert "for a total of 41" in plain(server.public(log)[-1])
    assert [plain(message)[:21] for message in server.public()] == ["🔒 Ana rolls in secret"] * 2


async def test_it_works_in_direct_messages(server):
    user = server.env.create_user("Cy")
    server.die.load(3, 4, 5, 6)
    result = await user.slash("roll", dice="2d6", secret=True)
    assert said(result) == "🎲 Cy rolls 2d6\n2d6 (3, 4) = 7"
    assert "= 11" in said(await user.click(shown(result)[0], label="Roll again"))
    assert [row[:2] for row in await recorded(server)] == [(None, user.id)] * 2


async def test_an_interaction_sent_twice_is_recorded_once(server):
    async def deliver():
        caller = Caller(server.guild.id, server.channel.id, server.ana.id, "Ana", interaction_id=7)
        async with server.env.bot.referee.transaction(caller) as tx:
            await rolls.roll(tx, "1d6")

    await deliver()
    with pytest.raises(AlreadyHandled):
        await deliver()
    assert len(await recorded(server)) == 1


@pytest.mark.parametrize(
    ("words", "printed"),
    [
        (["2d1", "+", "3", "to", "hit"], "to hit: 2d1 (1, 1) + 3 = 5"),
        (["-1d1+6"], "-1d1 (1) + 6 = 5"),
        (["1d1", "-4"], "1d1 (1) - 4 = -3"),
        (["1d1[bold]"], "1d1 (1) [bold] = 1"),
    ],
)
def test_the_command_line_rolls(words, printed):
    assert CliRunner().invoke(app, ["roll", *words]).output == f"{printed}\n"


def test_the_command_line_refuses_bad_dice():
    assert isinstance(CliRunner().invoke(app, ["roll", "2d"]).exception, DiceError)
