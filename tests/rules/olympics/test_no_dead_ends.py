"""Only a success narrows an athlete's checks, so walking every set of successes covers every race."""

from collections import Counter
from itertools import combinations_with_replacement, product

import pytest

from rules.game import World
from rules.olympics import build_event, events
from rules.olympics.race import Athlete, Race
from rules.olympics.turn import Turn
from rules.refusal import Refusal
from rules.sheet import Sheet


def walk(event):
    """Follow every legal check from every position, and judge each finish by the rules."""
    positions = {frozenset(): []}
    for _ in range(event.successes):
        reached = {}
        for successes in positions.values():
            athlete = Athlete("Ana", Sheet("Ana"), successes=successes)
            athlete.learn(*event.skills)
            checks = Turn(Race(event, [athlete], round=1), athlete).checks
            assert checks, f"{event} strands an athlete after {successes}"
            for check in checks:
                reached[frozenset(Counter([*successes, check]).items())] = [*successes, check]
        positions = reached
    for successes in positions.values():
        assert sorted(check.skill for check in successes if check.required) == sorted(event.required)
        for skill, times in Counter(check.skill for check in successes).items():
            assert times <= 2 or (skill == event.main_skill and times <= event.successes // 2)


@pytest.mark.parametrize("event", events(World()).values(), ids=events(World()))
def test_no_shipped_event_has_a_dead_end(event):
    walk(event)


@pytest.mark.parametrize("successes", range(2, 10))
def test_a_moderators_event_is_refused_or_has_no_dead_end(successes):
    skills, walked = ["athletics", "nature", "bluff", "arcana"], 0
    for required, suggested in product(combinations_with_replacement(skills, successes // 2), range(5)):
        try:
            event = build_event(
                "Trial",
                ",".join(required),
                ",".join(skills[:suggested]),
                successes=successes,
                main_skill="athletics",
            )
        except Refusal:
            continue
        walk(event)
        walked += 1
    assert walked
