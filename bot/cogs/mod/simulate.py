"""/mod simulate"""

from bot.chat.request import Request
from bot.cogs.base import command
from bot.cogs.laboratory import PRECISE, QUICK, LabCog
from bot.referee import studies
from bot.views.studies import lobby_cards


class Simulate(LabCog):
    @command()
    async def simulate(self, request: Request, quick: bool = False) -> None:
        """Play this lobby many times to see who wins

        Args:
            quick: A rough answer in 3 seconds
        """
        async with request.look() as look:
            study = studies.of_lobby(look)
        async with self.lab(request) as lab:
            (study,) = await lab.simulate([study], QUICK if quick else PRECISE)
        await request.private(lobby_cards(look.scene.title, study))
