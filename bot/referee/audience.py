"""Who could read a channel when something happened there, and so who may hear of it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from rules import codec


@dataclass(frozen=True, slots=True)
class Audience:
    """A channel's readers, as Discord works them out. Moderators see everything, and are left out."""

    #: Whether a member with no role can read it. If not, `roles` are those whose own permissions let them.
    everyone: bool = False
    roles: tuple[int, ...] = ()
    #: The channel's overwrites. Each of the four beats those before it.
    denied_roles: tuple[int, ...] = ()
    allowed_roles: tuple[int, ...] = ()
    denied_users: tuple[int, ...] = ()
    allowed_users: tuple[int, ...] = ()
    #: Only some of those can read it, and the bot cannot tell which: a private thread, say.
    partial: bool = False

    def __str__(self) -> str:
        """Return the form in which it is stored."""
        return codec.dump(self, brief=True)

    def admits(self, user_id: int | None, role_ids: Collection[int]) -> bool:
        for ids, verdict in ((self.allowed_users, True), (self.denied_users, False)):
            if user_id in ids:
                return verdict
        for ids, verdict in ((self.allowed_roles, True), (self.denied_roles, False)):
            if any(role_id in role_ids for role_id in ids):
                return verdict
        return self.everyone or any(role_id in role_ids for role_id in self.roles)

    def surely_admits(self, user_id: int) -> bool:
        """Return whether it admits someone, whatever their roles may be."""
        return not self.partial and self.admits(user_id, ()) and self.admits(user_id, self.denied_roles)

    def lies_within(self, other: "Audience", moderator_role: int | None) -> bool:
        """Return whether `other` admits every player whom this admits, whatever their roles may be."""
        # Someone who gets in here and not there needs one role to let them in, and one to keep them out.
        users = (None, *self.allowed_users, *other.denied_users)
        letting_in, keeping_out = (0, *self.roles, *self.allowed_roles), (0, *other.denied_roles)
        return all(
            other.admits(user_id, roles) or not self.admits(user_id, roles)
            for user_id, *roles in product(users, letting_in, keeping_out)
            if moderator_role not in roles
        )


EVERYONE = str(Audience(everyone=True))
#: Of a channel that the bot knows nothing about: anyone may be reading, and nobody is known to be.
UNKNOWN = ""


@lru_cache(maxsize=1024)
def read(stored: str) -> Audience:
    return codec.load(Audience, stored) if stored else Audience(everyone=True, partial=True)


def without_user(stored: str, user_id: int) -> str:
    """Return JSON that holds audiences, with nobody in the place of a user."""
    return re.sub(rf"\b{user_id}\b", "0", stored)


@dataclass(frozen=True, slots=True)
class Visibility:
    """What one person may see or, given `readers`, what all who can read a channel may."""

    channel_id: int
    user_id: int | None = None
    role_ids: frozenset[int] = frozenset()
    is_moderator: bool = False
    readers: str | None = None
    moderator_role: int | None = None

    def sees(self, channel_id: int, audience: str | None) -> bool:
        """Return whether something that had this audience, in that channel, may be shown."""
        return _sees(self, channel_id == self.channel_id, audience or UNKNOWN)


@lru_cache(maxsize=1024)
def _sees(sight: Visibility, is_here: bool, stored: str) -> bool:
    audience = read(stored)
    if sight.readers is None:
        is_admitted = not audience.partial and audience.admits(sight.user_id, sight.role_ids)
        return sight.is_moderator or is_here or is_admitted
    is_wide_enough = read(sight.readers).lies_within(
        Audience() if audience.partial else audience, sight.moderator_role
    )
    return is_wide_enough or (audience.partial and is_here)
