"""A check, with all that its card needs."""

from dataclasses import dataclass

from bot.referee.server import Visit
from bot.services.checks import queries
from bot.services.checks.state import Check
from rules.freakfest.catalog import Catalog


@dataclass(slots=True)
class Shown:
    check: Check
    #: The reward, in words that anyone may read.
    reward: str = ""
    deadline: float | None = None

    @property
    def has_secret_reward(self) -> bool:
        return self.reward != str(self.check.reward or "")


async def shown(visit: Visit, check: Check) -> Shown:
    reward = str(check.reward.veiled(Catalog.of(await visit.world()))) if check.reward else ""
    return Shown(check, reward, await queries.deadline(visit, check))
