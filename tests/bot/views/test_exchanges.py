"""One line to an exchange, with every sum in small print beneath it."""

from bot.views.entries import story
from rules.entries import Change, Entry, Pool, Sum, Term, Told, Tone

SWING = Entry(
    "Ana",
    "attacks Slasher",
    Tone.HIT,
    Sum.of(20, (16,), Term(-3, "untrained")),
    told=Told("1", "Ana swings at Slasher", "for", 4, working="attack"),
)
DODGE = Entry(
    "Slasher", "dodges", Tone.MISS, Sum.of(20, (4,), Term(2, "DEX")), told=Told("1", working="dodge")
)
HIT = Entry(
    "Slasher",
    "takes the hit",
    Tone.HIT,
    change=Change("Slasher", "Health", 30, 26),
    told=Told("1", "Ana hits Slasher", "with Baseball Bat for", 4),
)


def test_the_stages_that_reach_one_message_make_one_line():
    assert story([SWING, Entry("Ben", "passes"), DODGE, HIT]) == [
        "💥 **Ana hits Slasher** with Baseball Bat for **4** · 30 → 26\n"
        "-# attack d20 16 − 3 untrained = 13 · dodge d20 4 + 2 DEX = 6",
        "**Ben** passes",
    ]


def test_a_stage_tells_how_things_stand_so_far():
    assert story([SWING]) == ["💥 **Ana swings at Slasher** for **4**\n-# attack d20 16 − 3 untrained = 13"]


def test_pools_are_told_as_a_sum():
    entries = [
        Entry("Ben", "", pool=Pool(10, (), (4, 9, 7), (0, 2, 1)), told=Told("2", working="hits")),
        Entry("Ana", "", pool=Pool(10, (), (6, 3), (1, 0)), told=Told("2", working="dodges", joint="−")),
        Entry("Ana", "", Tone.HIT, told=Told("2", "Ben cuts Ana", "for", 2, "Vigor", working="2", joint="=")),
    ]
    assert story(entries) == [
        "💥 **Ben cuts Ana** for **2** Vigor\n-# 3 hits (**9** __7__ 4) − 1 dodges (__6__ 3) = 2"
    ]
