"""/standings, and a character's record."""

import random
from itertools import permutations

from bot.services.tournaments.ladder import in_order, tally
from bot.store.results import Placing, Result
from tests.bot.cogs.tournaments.cups import begin, lose, threads
from tests.support.server import said


async def ana_beats_ben(server):
    await server.slash(server.ana, "faceoff challenge", opponent=server.ben)
    await server.click(server.ben, "Accept")
    await lose(server, server.ben, server.channel)


async def test_a_rating_is_provisional_for_five_matches_and_an_undo_takes_one_back(server):
    assert "No player has finished" in said(await server.slash(server.ana, "standings"))
    for _ in range(5):
        await ana_beats_ben(server)
    ladder = said(await server.slash(server.ben, "standings", game="Face Off"))
    assert (
        ladder.index("1. Ana") < ladder.index("5 won, 0 lost") < ladder.index("2. Ben")
        and "? ±" not in ladder
    )
    await server.click(server.mod, "Undo", await server.slash(server.mod, "mod undo", reason="A slip"))
    ladder = said(await server.slash(server.ben, "standings"))
    assert "4 won, 0 lost" in ladder and ladder.count("? ±") == 2


async def test_wins_over_npcs_move_no_rating_and_go_on_the_sheet_with_titles(server):
    await server.dnd_sheet(server.ana, "Mara")
    await begin(server, server.ana, npcs="Mudrok", options="bonus_endurance: 20")
    await server.slash(server.ana, "match auto", mode="reactions", channel=threads(server)[0])
    await server.slash(server.mod, "tournament withdraw", entrant="Mudrok")
    assert "unrated\n-# against NPCs 1 won, 0 lost · 🏆1" in said(await server.slash(server.ben, "standings"))
    sheet = said(await server.slash(server.ben, "character show", player=server.ana))
    assert "Titles: Harvest Cup" in sheet and "NPCs beaten: 1 of 26\n-# Mudrok" in sheet


async def test_another_players_sheet_shows_nothing_pending_or_secret(server):
    await server.dnd_sheet(server.ana, "Mara")
    await server.freak_sheet(server.ana, "Mara")
    await server.dnd_sheet(server.mod, "Dragon")
    await server.slash(server.mod, "mod weapon", name="Moonblade", kind="melee", damage="5")
    await server.slash(server.mod, "mod catalog", kind="weapon", name="Moonblade", figures="secret=yes")
    await server.slash(server.mod, "mod give", character="Mara", item="Moonblade")
    await server.slash(server.mod, "setup", approval=True)
    await server.slash(server.ana, "character edit", kind="dnd", strength=19)
    await server.dnd_sheet(server.ana, "Newcomer")

    own = said(await server.slash(server.ana, "character show", name="Mara"))
    seen = said(await server.slash(server.ben, "character show", player=server.ana, name="Mara"))
    assert "STR 10" in seen and all(it in own and it not in seen for it in ("Moonblade", "An edit waits"))
    assert "no character" in await server.refused(
        server.ben, "character show", player=server.ana, name="Newc"
    )
    assert "no sheet to show" in await server.refused(server.ben, "character show", player=server.mod)


def test_players_who_are_all_level_behind_an_npc_keep_their_ratings():
    def race(*places):
        players = [
            Placing("", user, None, None, "", place, False, "left") for user, place in enumerate(places, 1)
        ]
        npc = Placing("Pip", None, None, "Pip", "", 1, True, "left")
        return Result(0, 0, 0, 0, "olympics", "", 0, 1, [npc, *players])

    before, after = tally([race(2, 3)]), tally([race(2, 3), race(2, 2)])
    assert before[1].rating > 1000
    assert [(it.rating, it.rated) for it in after.values()] == [(it.rating, 1) for it in before.values()]


def match(places):
    """A result between players, from each one's place by user."""
    placings = [Placing("", user, None, None, "", it, it == 1, "playing") for user, it in places.items()]
    return Result(0, 0, 0, 0, "olympics", "", 0, 1, placings)


def test_a_shared_gold_is_worth_the_mean_of_gold_and_silver():
    shared = tally([match({1: 1, 2: 1, 3: 3, 4: 4, 5: 5})])
    apart = tally([match({1: 1, 2: 2, 3: 3, 4: 4, 5: 5})])
    assert abs(shared[1].rating - (apart[1].rating + apart[2].rating) / 2) <= 1
    assert shared[1].rating == shared[2].rating > shared[3].rating == apart[3].rating


def test_between_equals_a_better_place_is_rated_and_listed_higher_and_the_same_place_the_same():
    chance = random.Random(21)
    for _ in range(300):
        scores = [chance.randint(1, chance.choice([2, 4, 12])) for _ in range(chance.randint(2, 12))]
        places = {user: 1 + sum(it > score for it in scores) for user, score in enumerate(scores, 1)}
        # Each has first had the same run of results, against newcomers.
        past = [chance.choice([(1, 2), (2, 1)]) for _ in range(chance.randint(0, 2))]
        earlier = [match({user: own, None: other}) for user in places for own, other in past]
        records = in_order(tally([*earlier, match(places)]))
        assert [places[user] for user in records] == sorted(places.values())
        for one, other in permutations(places, 2):
            if places[one] == places[other]:
                assert records[one].rating == records[other].rating
            elif places[one] < places[other]:
                assert records[one].rating > records[other].rating


def test_the_ladder_is_in_order_of_rating_less_doubt():
    ana, di, lucky, steady = 1, 2, 3, 4
    runs = {di: "LLLLL", ana: "WWW", lucky: "W", steady: "WL" * 30 + "W"}
    found = [match({user: 1 + (it == "L"), None: 1 + (it == "W")}) for user in runs for it in runs[user]]
    records = in_order(tally(found))
    order = list(records)
    assert order.index(ana) < order.index(lucky) < order.index(di)
    assert records[lucky].rating > records[steady].rating and order.index(steady) < order.index(lucky)
