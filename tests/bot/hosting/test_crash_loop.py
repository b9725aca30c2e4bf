"""Discord resets a token after 1,000 logins in a day."""

import pytest

from bot.hosting.crashes import Crashes


@pytest.fixture
def file(tmp_path):
    return tmp_path / "starts"


def crash(file, now, useful=False, shards=1):
    """One life of the process. Gives how long it waited before logging in."""
    crashes = Crashes(file, shards)
    wait = crashes.wait(now)
    crashes.started(now + wait)
    if useful:
        crashes.proved_useful()
    return wait


def test_the_wait_begins_after_five_crashes_and_doubles_up_to_five_minutes(file):
    assert [crash(file, 0) for _ in range(13)] == [0, 0, 0, 0, 0, 5, 10, 20, 40, 80, 160, 300, 300]


def test_a_clean_stop_clears_the_record(file):
    for _ in range(9):
        crash(file, 0)
    Crashes(file).stopped_cleanly()
    assert crash(file, 0) == 0


def test_a_bot_that_serves_players_between_kills_restarts_at_once(file):
    assert not any(crash(file, second, useful=True) for second in range(150))


@pytest.mark.parametrize("useful", [False, True])
@pytest.mark.parametrize("shards_by_process", [[1], [3], [1, 1, 1], [2, 1], [8, 8], [50]], ids=str)
def test_a_day_of_crashing_stays_well_below_the_limit(tmp_path, useful, shards_by_process):
    logins = 0
    for process, shards in enumerate(shards_by_process):
        now = 0
        while (now := now + crash(tmp_path / str(process), now, useful, sum(shards_by_process)) + 1) < 86_400:
            logins += shards
    assert logins < 500


def test_a_first_start_never_waits(file):
    assert crash(file, 0, shards=400) == 0


def test_a_record_that_is_torn_or_cannot_be_kept_does_not_stop_the_bot(file):
    file.write_text('{"starts": [1')
    assert crash(file, 0) == crash(file / "in a file", 0) == 0
