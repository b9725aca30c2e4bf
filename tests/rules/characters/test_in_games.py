"""What a class adds to a roll, or does to it, reaches every game."""

import pytest

from rules.duel.contests import feint_chances
from rules.edits import Check
from rules.faceoff.competitor import Competitor
from rules.game import Entrant
from rules.sheet import Ability
from tests.rules.characters.builds import made
from tests.rules.duel.ring import Ring, duel
from tests.rules.faceoff.ringside import ben, bout
from tests.rules.olympics.track import Track, race


def sheet(classes, **typed):
    return made(classes, **typed).sheet()


def face_off(classes, **typed):
    return bout(Entrant("Ana", Competitor.of(sheet(classes, **typed))), ben(), tough_cookie="off")


def last_roll(match, seat="Ana"):
    return [entry.roll for entry in match.entries if entry.roll and entry.seat == seat][-1]


@pytest.mark.parametrize(
    ("classes", "rules", "total"),
    [("bard 5", "2014", 11), ("bard 5", "2024", 10), ("champion 7", "2014", 12), ("champion 7", "2024", 10)],
)
def test_a_strike_is_a_strength_check(classes, rules, total):
    assert face_off(classes, rules=rules).strike(10, 5).total("strikes Ben") == total


def test_indomitable_might_lifts_a_strike_and_its_odds():
    match = face_off("barbarian 18", strength=20)
    odds = dict(match.game.odds(match.state, match.ask, frozenset())[0].chances)
    assert odds["1 foul"] == 0
    before = match.endurance("Ben")
    match.strike(2, 13)
    assert (match.total("strikes Ben"), match.fouls("Ana"), match.endurance("Ben")) == (20, 0, before - 1)


def test_an_aura_is_in_a_face_off_save():
    paladin = Competitor.of(sheet("paladin 6", charisma=14))
    assert sum(term.value for term in paladin.save(Ability.INT)) == 2


ROGUE = sheet("rogue 11", skills="deception, athletics, stealth expertise", dexterity=14)


@pytest.mark.parametrize(
    "start",
    [
        lambda: bout(Entrant("Ana", Competitor.of(ROGUE)), ben()),
        lambda: duel(Ana=ROGUE),
        lambda: race(ROGUE, "Ben"),
    ],
    ids=["face off", "duel", "race"],
)
@pytest.mark.parametrize(("stat", "total"), [("stea", 20), ("acrobatics", 4), ("dex save", 8)])
def test_reliable_talent_reaches_a_moderators_check(start, stat, total):
    match = start().edit(Check("Ana", stat)).answer("roll", dice=[2])
    assert (last_roll(match).faces, last_roll(match).total) == ((2,), total)


def test_reliable_talent_reaches_a_duels_contests_and_their_odds():
    ring = Ring(Ana=ROGUE).begin(dice=[1, 20]).answer("flinch", skill="deception", dice=[2, 11])
    assert (last_roll(ring).total, ring.state.order[0]) == (14, "Ana")
    # She has 14 on ten faces and 15 to 24 on the rest. He has d20 + 3, and beats those on 9, then 8 to 0.
    assert feint_chances(ring.state["Ana"], ring.state["Ben"])[1] == pytest.approx((10 * 9 + 36) / 400)


def test_reliable_talent_reaches_a_race_and_its_odds():
    track = race(ROGUE, "Ben")
    athletics = next(
        it for it in track.game.odds(track.state, track.ask, frozenset()) if "Athletics" in it.option
    )
    assert "fails" not in dict(athletics.chances)
    assert track.check("athletics", 2).roll.total == 14


def test_feral_instinct_rolls_initiative_with_advantage():
    barbarian = sheet("barbarian 7")
    assert Ring(Ana=barbarian).begin(dice=[3, 18, 10]).state.order == ["Ana", "Ben"]
    assert Track(barbarian, "Ben").begin(dice=[3, 18, 10, 1, 1]).order == ["Ana", "Ben"]
