"""Where an NPC's unique trait can bend the rules. Each trait is written beside its owner in the roster."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rules.sheet import Size

if TYPE_CHECKING:
    from rules.entries import Sum
    from rules.faceoff.blows import Blow
    from rules.faceoff.contest import Check, Strike
    from rules.faceoff.match import Fighter, Match
    from rules.table import Table


class UniqueTrait:
    """As it stands, it bends nothing. The hooks are listed in the order of play.

    Those without a table change nothing, since odds and tactics call them for rolls that never happen.
    """

    name = ""
    #: What it does, for players to read.
    effect = ""
    #: Uses, or points, in each bout.
    uses = 0
    tough_cookies = 1
    smallest_opponent = Size.TINY
    #: What the opponent's Mind Game bonus is multiplied by. At 0 they cannot use it.
    gullibility = 1
    regains_mind_game = False
    ignores_disadvantage = False
    rerolls_ones = False
    never_fouls = False
    fouls_on_miss = False
    #: Endurance regained from a Bad Miss.
    recovery = 1
    #: While it has uses, its owner has the last word on their own check.
    amends_checks = False
    #: While it has uses, no blow is sure to knock its owner out.
    averts_knockout = False

    def before_striking(self, strike: Strike) -> None:
        """Set up the owner's own strike."""

    def before_defending(self, strike: Strike, table: Table) -> None:
        """Set up a strike at the owner."""

    def after_failed_save(self, owner: Fighter, save: Sum, dc: int, table: Table) -> bool:
        """Whether the save succeeds after all."""
        return False

    def reroll(self, check: Check, strike: Strike, table: Table) -> None:
        """Roll the owner's check again, after the special traits have had their turn."""

    def add_to(self, check: Check, strike: Strike, table: Table) -> None:
        """Raise the owner's check, once no more dice will be rolled."""

    def sharpen(self, blow: Blow, strike: Strike) -> Blow:
        """What the owner's blow always becomes."""
        return blow

    def receive(self, blow: Blow, margin: int) -> Blow:
        """What a blow at the owner always becomes."""
        return blow

    def sting(self, total: int) -> int:
        """The Endurance that a strike at the owner costs the striker."""
        return 0

    def press(self, blow: Blow, strike: Strike, table: Table) -> Blow:
        """What the owner chooses to make of their blow."""
        return blow

    def shrug(self, blow: Blow, strike: Strike, table: Table) -> Blow:
        """What the owner chooses to make of a blow at them."""
        return blow

    def rally(self, owner: Fighter, table: Table) -> None:
        """The owner has just dropped to 0 Endurance."""

    def after_strike(self, check: Check, strike: Strike, table: Table) -> None:
        """The strike is resolved and `check` was the owner's part in it."""

    def end_round(self, owner: Fighter, match: Match, table: Table) -> None:
        """Both sides have struck, and play goes on."""
