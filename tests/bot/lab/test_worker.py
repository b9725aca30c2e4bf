import asyncio
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from bot.cli.lineups import Pool
from bot.lab.jobs import dice_odds
from bot.lab.lab import Lab
from rules.refusal import Refusal
from rules.simulation import Study

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX processes")


@pytest.fixture
async def lab():
    lab = Lab(places=2)
    yield lab
    await lab.close()


def study(game="faceoff"):
    pool = Pool(game, None)
    return Study.of(pool.game, pool.lineup([]), {}, pool.world)


@posix_only
async def test_jobs_share_one_other_process_of_lower_priority(lab):
    first, second = await asyncio.gather(lab.run(os.getpid), lab.run(os.getpid))
    assert first == second != os.getpid()
    assert await lab.run(os.nice, 0) > min(os.nice(0), 18)


async def test_a_jobs_refusal_is_raised_and_its_bug_is_traced(lab):
    with pytest.raises(Refusal, match="nothing to roll"):
        await lab.run(dice_odds, "", None)
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        await lab.run(divmod, 1, 0)


async def test_what_a_job_prints_does_not_garble_its_answer(lab):
    assert await lab.run(print, "noise") is None
    assert await lab.run(divmod, 7, 2) == (3, 1)


async def test_a_worker_that_dies_between_jobs_is_replaced_unnoticed(lab):
    first = await lab.run(os.getpid)
    os.kill(first, signal.SIGTERM)
    assert await lab.run(os.getpid) != first


async def test_a_job_that_kills_its_worker_is_refused_and_the_next_runs(lab):
    with pytest.raises(Refusal, match="worker stopped"):
        await lab.run(os._exit, 1)
    assert await lab.run(abs, -3) == 3


async def test_a_job_that_overruns_is_stopped_and_the_next_runs():
    lab = Lab(time_limit=2)
    with pytest.raises(Refusal, match="too long"):
        await lab.run(time.sleep, 600)
    assert await lab.run(abs, -3) == 3
    await lab.close()


async def test_the_queue_has_one_place_each_and_a_limit(lab):
    with lab.place("Ana"):
        with pytest.raises(Refusal, match="your last request"), lab.place("Ana"):
            pass
        with lab.place("Ben"), pytest.raises(Refusal, match="too many"), lab.place("Cy"):
            pass
        with lab.place("Cy"):
            assert await lab.run(abs, -3) == 3


@posix_only
async def test_closing_ends_the_worker_and_refuses_those_waiting(lab):
    worker = await lab.run(os.getpid)
    waiting = asyncio.gather(lab.run(time.sleep, 600), lab.run(abs, -3), return_exceptions=True)
    await asyncio.sleep(0.05)
    await lab.close()
    assert ["shutting down" in str(refusal) for refusal in await waiting] == [True, True]
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


async def test_a_simulation_out_of_time_reports_what_it_played_and_goes_on_when_asked_again(lab):
    (first,) = await lab.simulate([study("duel")], 1e-9)
    (second,) = await lab.simulate([study("duel")], 1e-9)
    assert (first.matches, second.matches, second.complete) == (1, 2, False)
    assert second.no_winner.margin > 0.4


HOST = """
import asyncio, os, threading, time
from bot.lab.lab import Lab

lab = Lab()
print("started", flush=True)
asyncio.run(lab.run(abs, -3))
"""
KILLED_IN_MID_JOB = """
threading.Timer(0.2, os.kill, (os.getpid(), 9)).start()
asyncio.run(lab.run(time.sleep, 600))
"""


@posix_only
@pytest.mark.parametrize(("ending", "status"), [("", 0), (KILLED_IN_MID_JOB, -9)], ids=["exits", "killed"])
def test_the_worker_goes_with_a_host_that_has_no_main_guard_and_never_closes_it(tmp_path, ending, status):
    script = tmp_path / "host.py"
    script.write_text(HOST + ending)
    settings = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    # The worker holds the host's stderr open, so this returns only once both have ended.
    host = subprocess.run([sys.executable, script], capture_output=True, text=True, env=settings, timeout=60)
    assert (host.returncode, host.stdout, host.stderr) == (status, "started\n", "")
