"""Every game that the referee runs."""

from rules.duel import Duel
from rules.faceoff import FaceOff
from rules.freakfest import FreakFest
from rules.game import AnyGame
from rules.olympics import Olympics
from rules.whiff import narrate_whiff

_GAMES: list[AnyGame] = [FaceOff(), FreakFest(on_whiff=narrate_whiff), Duel(), Olympics()]

GAMES = {game.key: game for game in _GAMES}
