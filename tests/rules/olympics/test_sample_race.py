from tests.rules.olympics.sample_race import OPENING_DICE, RESULT, SKILLS, SURGES, TURNS
from tests.rules.olympics.track import Track, athlete


def start():
    return Track(*(athlete(name, skills) for name, skills in SKILLS.items())).begin(dice=OPENING_DICE)


def play(race, turn):
    if turn.kind in ("assist", "distract"):
        race.answer(turn.kind, skill=turn.skill, target=turn.target, dice=[turn.die])
    else:
        race.check(turn.skill, turn.die, "yes" if turn.kind == "required" else "no")
    if race.waiting == (turn.athlete, "surge"):
        race.answer("spend" if turn.spends_surge else "keep")


def test_the_sample_surge_checks_set_the_bonuses_and_score_no_points():
    race = start()
    rolls = [entry for entry in race.latest if "surge" in entry.text]
    for surge, entry in zip(SURGES, rolls, strict=True):
        assert (entry.seat, entry.roll.terms[0].label) == (surge.athlete, surge.skill)
        assert entry.roll.total == surge.total
        assert race.state.athlete(surge.athlete).surge == surge.bonus
        assert race.meter(surge.athlete, "points") == race.meter(surge.athlete, "failures") == 0


def test_the_sample_race_check_for_check():
    race = start()
    for turn in TURNS:
        assert (race.board().round, race.waiting) == (turn.round, (turn.athlete, "check"))
        before = race.meter(turn.athlete, "points")
        play(race, turn)
        assert (race.roll.total, race.meter(turn.athlete, "points") - before) == (turn.total, turn.points), (
            turn
        )

    assert race.over
    assert race.winners == ["Dank"]
    result = [(name, race.meter(name, "points"), race.state.athlete(name).finished) for name in race.order]
    assert result == list(RESULT)
    assert [seat.condition for seat in race.board().seats] == ["Gold", "Silver", "Bronze", "4th"]
    assert race.said("Merric takes the silver level on points with Andar, ahead on the earlier finish")
