"""What one character has done."""

from dataclasses import dataclass, field

from bot.referee.audience import Visibility
from bot.referee.transaction import Transaction
from bot.services.tournaments.ladder import Record, opponents, seen, titles
from bot.store import results
from rules.faceoff import FaceOff
from rules.faceoff.roster import ROSTER

FACE_OFF_NPCS = [npc.name for npc in ROSTER]


@dataclass(slots=True)
class Career:
    #: By game.
    records: dict[str, Record] = field(default_factory=dict)
    #: The tournaments that they have won.
    titles: list[str] = field(default_factory=list)
    #: Of `FACE_OFF_NPCS`, in that order.
    beaten: list[str] = field(default_factory=list)


async def career(tx: Transaction, character_id: int, sight: Visibility) -> Career:
    found, beaten = Career(), set[str | None]()
    for result in seen(await results.find(tx.connection, tx.guild_id, character_id=character_id), sight):
        own = next(placing for placing in result.placings if placing.character_id == character_id)
        found.records.setdefault(result.game, Record()).count(result, own)
        if result.game == FaceOff.key and own.won:
            beaten.update(rival.npc for rival in opponents(result, own))
    found.beaten = [name for name in FACE_OFF_NPCS if name in beaten]
    found.titles = [
        it.name for it, champion in await titles(tx, sight) if champion.character_id == character_id
    ]
    return found
