import pytest

from rules.refusal import Refusal
from rules.sheet import Size
from tests.rules.faceoff.ringside import ana, bout, lobby, npc


@pytest.mark.parametrize(("face", "left"), [(9, 5), (10, 6)])
def test_aboras_mends_on_one_face_of_a_d10_after_each_round(face, left):
    match = bout(ana(), npc("Aboras")).wound("Aboras", 5).trade_misses().strike(10, 12, face)
    assert (match.endurance("Aboras"), match.die.rolled[-1]) == (left, (10, face))


@pytest.mark.parametrize(("cap", "dice", "left"), [("on", (), 7), ("off", (10,), 8)])
def test_aboras_mends_only_up_to_the_cap(cap, dice, left):
    match = bout(ana(), npc("Aboras"), endurance_cap=cap).trade_misses().strike(10, 12, *dice)
    assert match.endurance("Aboras") == left


@pytest.mark.parametrize(("dice", "fouls"), [((10, 13), 0), ((10, 14), 1), ((2, 20), 1), ((1, 20), 2)])
def test_thurais_fouls_when_he_misses(dice, fouls):
    assert bout(npc("Thurais"), ana(size=Size.LARGE)).strike(*dice).fouls("Thurais") == fouls


@pytest.mark.parametrize("order", [1, -1])
def test_thurais_refuses_anyone_smaller_than_large_unless_the_limit_is_off(order):
    entrants = [ana(), npc("Thurais")][::order]
    with pytest.raises(Refusal, match="size Large or more"):
        lobby(*entrants)
    assert bout(*entrants, size_limit="off").ask.key == "strike"
