"""Who may see what. The expected values follow Discord's order of permission overwrites."""

import random
from itertools import chain, combinations

import pytest

from bot.referee.audience import EVERYONE, UNKNOWN, Audience, Visibility

ROLES, USERS, STAFF = (1, 2, 3), (11, 12), 9


@pytest.mark.parametrize(
    ("audience", "admitted"),
    [
        (Audience(everyone=True), True),
        (Audience(), False),
        (Audience(roles=(1,)), True),
        (Audience(everyone=True, denied_roles=(1,)), False),
        (Audience(denied_roles=(1,), allowed_roles=(2,)), True),
        (Audience(allowed_roles=(2,), denied_users=(11,)), False),
        (Audience(denied_roles=(1,), allowed_users=(11,)), True),
    ],
)
def test_a_members_overwrite_beats_a_roles_and_a_roles_allow_beats_a_deny(audience, admitted):
    assert audience.admits(11, {1, 2}) == admitted


def test_one_audience_lies_within_another_if_no_member_could_be_in_the_first_alone():
    chance = random.Random(1)
    role_sets = list(chain.from_iterable(combinations(ROLES, size) for size in range(4)))

    def some(ids):
        return tuple(it for it in ids if chance.random() < 0.25)

    for _ in range(2000):
        one, other = (
            Audience(chance.random() < 0.4, *map(some, (ROLES,) * 3 + (USERS,) * 2)) for _ in range(2)
        )
        members = [(user, roles) for user in (*USERS, 13) for roles in role_sets]
        assert one.lies_within(other, STAFF) == all(other.admits(*it) for it in members if one.admits(*it))


def test_not_knowing_means_no():
    assert not Visibility(1, 11).sees(2, UNKNOWN) and not Visibility(1, readers=EVERYONE).sees(2, UNKNOWN)
    assert not Visibility(1, readers=UNKNOWN).sees(2, str(Audience(allowed_roles=(1,))))
    assert Visibility(1, readers=UNKNOWN).sees(2, EVERYONE)
    assert Visibility(1, readers=str(Audience(allowed_roles=(STAFF,))), moderator_role=STAFF).sees(2, UNKNOWN)
