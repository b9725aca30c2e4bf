"""The referee on a real database with no Discord, for races and for seeded random play."""

import itertools
from contextlib import asynccontextmanager
from dataclasses import replace

from bot.referee import lobby, turns
from bot.referee.caller import Caller
from bot.referee.referee import Referee
from bot.store.database import Database
from bot.store.schema import migrate
from tests.support.templates import migrated

# Beyond 32 bits, as real ones are.
GUILD, CHANNEL = 2**60 + 1, 2**60 + 2
MOD = Caller(GUILD, CHANNEL, 2**60 + 10, "Mod", manages_server=True)
ANA = Caller(GUILD, CHANNEL, 2**60 + 11, "Ana")
BEN = Caller(GUILD, CHANNEL, 2**60 + 12, "Ben")


class Desk:
    def __init__(self, url, die):
        self.now = 1_800_000_000.0
        self.database = Database(migrated(url))
        self.referee = Referee(self.database, die, lambda: self.now)
        self._interactions = itertools.count(2**61)

    async def __aenter__(self):
        await migrate(self.database)
        return self

    async def __aexit__(self, *error):
        await self.database.close()

    def sitting(self, caller):
        return self.referee.sitting(
            replace(caller, interaction_id=caller.interaction_id or next(self._interactions))
        )

    def transaction(self, caller):
        return self.referee.transaction(replace(caller, interaction_id=next(self._interactions)))

    @asynccontextmanager
    async def new_match(self, caller, *args, **options):
        async with self.referee.transaction(caller) as visit, visit.new_match(*args, **options) as sitting:
            yield sitting

    async def scene(self, caller=MOD):
        async with self.referee.look(caller) as look:
            return look.scene

    async def face_off(self, **options):
        """Ana against Ben on stock sheets, with Ana to strike."""
        async with self.new_match(ANA, "faceoff", {"first": "me", **options}) as sitting:
            await lobby.join(sitting)
        async with self.sitting(BEN) as sitting:
            await lobby.join(sitting)

    async def answer(self, caller, answer, asked=None):
        async with self.sitting(caller) as sitting:
            await turns.answer(sitting, turns.own_ask(sitting, asked), answer)
