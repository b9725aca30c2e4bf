"""A check, with all that its card needs."""

from dataclasses import dataclass, field

from bot.referee.server import Visit
from bot.services.checks import queries
from bot.services.checks.state import Check
from rules.freakfest.catalog import Catalog


@dataclass(slots=True)
class Shown:
    check: Check
    #: Knows which of the reward's things are secret.
    catalog: Catalog = field(default_factory=Catalog)
    deadline: float | None = None

    @property
    def has_secret_reward(self) -> bool:
        reward = self.check.reward
        return reward is not None and reward != reward.veiled(self.catalog)


async def shown(visit: Visit, check: Check) -> Shown:
    catalog = Catalog.of(await visit.world()) if check.reward else Catalog()
    return Shown(check, catalog, await queries.deadline(visit, check))
