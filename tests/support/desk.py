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

    def act_on_match(self, caller):
        return self.referee.act_on_match(
            replace(caller, interaction_id=caller.interaction_id or next(self._interactions))
        )

    def transaction(self, caller):
        return self.referee.transaction(replace(caller, interaction_id=next(self._interactions)))

    @asynccontextmanager
    async def new_match(self, caller, *args, **options):
        async with self.referee.transaction(caller) as tx, tx.new_match(*args, **options) as action:
            yield action

    async def loaded(self, caller=MOD):
        async with self.referee.read_match(caller) as reader:
            return reader.loaded

    async def face_off(self, **options):
        """Ana against Ben on stock sheets, with Ana to strike."""
        async with self.new_match(ANA, "faceoff", {"first": "me", **options}) as action:
            await lobby.join(action)
        async with self.act_on_match(BEN) as action:
            await lobby.join(action)

    async def answer(self, caller, answer, asked=None):
        async with self.act_on_match(caller) as action:
            await turns.answer(action, turns.own_ask(action, asked), answer)
