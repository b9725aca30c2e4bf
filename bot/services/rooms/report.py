"""What an act in a room has to tell, and to whom."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from bot.referee.audience import Audience
from bot.referee.transaction import Transaction
from bot.services.whereabouts.sites import Site
from bot.store.characters import CharacterRow
from bot.store.facts import Effect, Fact, Kind
from rules.entries import Entry


class Deed(StrEnum):
    """What a fact in a room is of. Each goes before “by Ana” in a recap."""

    ENTERED = "entered"
    SEARCHED = "searched"
    UNLOCKED = "unlocked"
    SPRUNG = "sprung"
    TAKEN = "taken"


@dataclass(slots=True)
class News:
    """One message for one channel."""

    channel_id: int
    audience: str
    entries: list[Entry] = field(default_factory=list)
    #: The scene of the story that it begins.
    scene: str = ""
    #: The players whom it pings. It has a button that shows each their room if it `invites` them.
    users: list[int] = field(default_factory=list)
    invites: bool = False
    calls_moderators: bool = False
    in_story: bool = True


@dataclass(slots=True)
class Report:
    news: list[News] = field(default_factory=list)
    #: For the caller alone.
    private: list[Entry] = field(default_factory=list)
    #: The room whose words the caller's channel has just been told.
    described: str = ""
    #: Whose move in a fight it follows from.
    mover: int | None = None

    def tell(
        self, tx: Transaction, *entries: Entry, calling: Iterable[int] = (), in_story: bool = True
    ) -> News:
        """Add to the news of the transaction's channel, and return that."""
        caller, where = tx.caller, (tx.caller.channel_id, in_story)
        news = next((it for it in self.news if (it.channel_id, it.in_story) == where), None)
        if news is None:
            self.news.append(news := News(caller.channel_id, caller.audience, in_story=in_story))
        news.entries += entries
        news.users += [it for it in dict.fromkeys(calling) if it not in news.users]
        news.invites |= bool(news.users)
        return news


def fact_of(row: CharacterRow, site: Site, deed: Deed, text: str, thing: str = "") -> Fact:
    """`text` is for the character's own history, and `thing` for whoever can read the room's news."""
    return Fact(Kind.ROOM, text, effect=Effect(room=site.name, deed=deed, thing=thing), character_id=row.id)


def private_fact(row: CharacterRow, text: str) -> Fact:
    """Return a fact that only the character's player and the moderators may know of."""
    return Fact(Kind.ROOM, text, audience=str(Audience(allowed_users=(row.owner_id,))), character_id=row.id)
