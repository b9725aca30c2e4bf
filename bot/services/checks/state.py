"""A check as it is stored. Old ones must go on loading, so a new field needs a default."""

from dataclasses import dataclass, field
from enum import StrEnum

from rules.entries import Change, Sum
from rules.freakfest.loot import Gift

#: As many as one message can ping.
MOST_PARTS = 100
#: A check's kind of timer, of live card and of change in the journal.
CHECK = "check"


class Verdict(StrEnum):
    SUCCESS = "success"
    FAILURE = "failure"
    TIE = "tie"


@dataclass(slots=True)
class Part:
    """One character's part in a check."""

    name: str
    #: Both are 0 once the player has been forgotten.
    user_id: int
    character_id: int
    #: Of the sheet.
    kind: str
    roll: Sum | None = None
    verdict: Verdict | None = None
    #: Whether a moderator or the clock rolled it.
    by_proxy: bool = False
    #: Why they make no roll, such as "unconscious".
    excuse: str = ""
    damage: Sum | None = None
    change: Change | None = None
    rewarded: bool = False
    #: What could not be put on the sheet.
    remark: str = ""
    #: The part of the reward that they were not given.
    left: Gift | None = None
    #: Whether they have rolled blind, and their damage or reward waits for the reveal.
    is_owed: bool = False
    #: A moderator's NPC, of whose roll players see only the total.
    is_hidden: bool = False
    #: The total of the roll that they threw away for a reroll.
    first_total: int | None = None

    @property
    def is_awaited(self) -> bool:
        return self.roll is None and not self.excuse


@dataclass(slots=True)
class Check:
    stat: str
    #: Who made it or called for it. None once they have been forgotten.
    user_id: int | None
    channel_id: int
    at: float
    parts: list[Part] = field(default_factory=list)
    opponent: Part | None = None
    opposing_stat: str = ""
    #: Whether a moderator called for it with `who`, and whether that was `anyone`.
    is_group: bool = False
    for_anyone: bool = False
    #: The kind of sheet that rolls, if the caller said.
    kind: str | None = None
    dc: int | None = None
    #: A player's own DC is shown, or their "success" would pass for a moderator's word.
    dc_is_public: bool = False
    damage: str = ""
    reward: Gift | None = None
    blind: bool = False
    post: str = ""
    #: The name over the post. "" is a moderator's narration.
    author: str = ""
    is_open: bool = True
    undone: bool = False
    #: What undoes all of it so far.
    reversal_id: int | None = None
    id: int = 0
    #: Its card, once that is known to be in the channel.
    message_id: int | None = None
    #: While its card waits to be posted the clock stands still, with this many seconds on it.
    time_left: float | None = None

    #: Who could read its channel.
    audience: str = ""
    #: The words of its post, once that has been struck. `post` then only says so.
    struck: str = ""

    @property
    def card(self) -> str:
        """The name of its live card."""
        return f"{CHECK}:{self.id}"

    @property
    def has_stakes(self) -> bool:
        return bool(self.damage or self.reward)

    @property
    def everyone(self) -> list[Part]:
        return [*self.parts, *filter(None, [self.opponent])]

    @property
    def awaited(self) -> list[Part]:
        return [part for part in self.everyone if part.is_awaited] if self.is_open else []

    @property
    def is_owing(self) -> bool:
        """Whether any damage or reward waits for the reveal."""
        return not self.undone and any(part.is_owed for part in self.everyone)

    @property
    def is_own(self) -> bool:
        return not (self.is_group or self.opponent)

    def stat_of(self, part: Part) -> str:
        return self.opposing_stat if part is self.opponent else self.stat

    def given_to(self, part: Part) -> Gift:
        return self.reward - (part.left or Gift()) if part.rewarded and self.reward else Gift()

    @property
    def noun(self) -> str:
        """`blind perception check`, `dexterity save`"""
        manner = ("blind " if self.blind else "") + ("opposed " if self.opponent else "")
        return manner + (self.stat if self.stat.endswith(" save") else f"{self.stat} check")
