"""/mod simulate"""

from bot.chat.request import Request
from bot.cogs.base import command
from bot.cogs.laboratory import PRECISE, QUICK, LabCog
from bot.cogs.simulations.messages import lobby_cards
from bot.services.simulations import lobbies


class Simulate(LabCog):
    @command(moderators=True)
    async def simulate(self, request: Request, quick: bool = False) -> None:
        """Play this lobby many times to see who wins

        Args:
            quick: A rough answer in 3 seconds
        """
        async with request.read_match() as reader:
            study = lobbies.of_lobby(reader)
        async with self.lab(request) as lab:
            (study,) = await lab.simulate([study], QUICK if quick else PRECISE)
        await request.private(lobby_cards(reader.loaded.title, study))
