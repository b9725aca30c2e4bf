"""The rules of rooms, finds, traps and locks, and what is named as broken in a chapter."""

import pytest

from rules.freakfest.catalog import Catalog
from rules.freakfest.character import Character, Gear
from rules.freakfest.loot import names_in, read_gift
from rules.freakfest.rooms import exploring
from rules.freakfest.rooms.faults import check_entry, faults
from rules.freakfest.rooms.layout import Layout, foes_listed
from rules.game import World
from rules.refusal import Refusal
from rules.table import SelfPlayingTable
from tests.rules.freakfest.fights import entry, world_with
from tests.support.dice import ScriptedDie

GATE = {"room Gate": "start=yes, exits=Vault"}
VAULT = GATE | {"room Vault": "needs=Key"}


def catalog(entries):
    return Catalog.of(world_with(*(entry(*name.split(" ", 1), figures) for name, figures in entries.items())))


def table(*faces):
    return SelfPlayingTable(ScriptedDie(*faces))


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (GATE, ["Gate has an exit to nowhere: there is no room “Vault”."]),
        (VAULT, ["Vault needs Key, which nothing gives.", "Nobody can reach Vault from a start."]),
        (
            VAULT | {"room Nook": "exits=Vault", "find Hook": "room=Nook, reward=Key"},
            [
                "Key is behind its own door: it can be had only by way of Vault.",
                "Nobody can reach Vault and Nook from a start.",
            ],
        ),
        (VAULT | {"find Hook": "room=gate, reward=Key, 5 coins"}, []),
        (VAULT | {"item Key": "price=3"}, []),
        (VAULT | {"find Hook": "room=Gate, dc=20, reward=Key"}, []),
        (
            VAULT | {"find Hook": "room=Gate, dc=40, reward=Key"},
            ["Vault needs Key, which only a find above DC 20 gives. The best search is 17 + INT."],
        ),
        (
            VAULT
            | {"room Den": "exits=Gate, encounter=Imp x2", "item Key": "", "npc Imp": "then=Fiend"}
            | {"npc Fiend": "gear=Key"},
            [],
        ),
        (
            {"room Gate": "start=yes, encounter=Imp", "trap Pit": "room=Moat, damage=2", "room Isle": ""},
            [
                "Gate has an encounter with “Imp”, which is no NPC and no saved lobby.",
                "The trap Pit is nowhere: there is no room “Moat”.",
                "Nobody can reach Isle from a start.",
            ],
        ),
        ({"room Gate": ""}, ["No room has start=yes, so players have no way in."]),
    ],
)
def test_what_is_broken_or_out_of_reach_is_named(entries, expected):
    assert faults(catalog(entries), {}) == expected


def test_a_key_that_somebody_holds_opens_its_door():
    assert faults(catalog(VAULT), {}, held={"key"}) == []


@pytest.mark.parametrize(
    ("kind", "figures", "cause"),
    [
        ("find", "reward=Rope", "needs the room"),
        ("find", "room=Gate", "would give nothing"),
        ("find", "room=Gate, reward=Bandgae", "Did you mean Bandage"),
        ("trap", "room=Gate", "would do nothing"),
        ("trap", "room=Gate, damage=2, on=leave", "on enter or on search"),
        ("trap", "room=Gate, damage=2, stat=luck", "avoided with strength"),
        ("room", "exits=It", "an exit of its own"),
        ("room", "secret=yes", "leave out secret"),
        ("room", "encounter=Rowdy Fan x21", "from 1 to 20"),
    ],
)
def test_an_entry_that_could_not_be_played_is_refused(kind, figures, cause):
    with pytest.raises(Refusal, match=cause):
        check_entry(entry(kind, "It", figures), catalog({}))


def test_exits_go_both_ways_and_whoever_is_cut_off_may_go_to_a_start():
    layout = Layout(catalog(GATE | {"room Vault": "exits=Crypt", "room Crypt": ""}).rooms)
    assert layout.ways("", bool) == ["gate"]
    assert layout.ways("crypt", bool) == ["vault"]
    assert layout.ways("crypt", "vault".__ne__) == ["vault", "gate"]


def test_an_encounter_is_counted_as_a_gift_is():
    known = catalog({"npc Ghoul": "", "npc 2 Heads": ""})
    assert (
        foes_listed(["Ghoul x2", "2 Heads", "2 Ghouls"], known) == ["Ghoul"] * 2 + ["2 Heads"] + ["Ghoul"] * 2
    )


def test_a_reward_reads_the_same_from_only_the_entries_that_it_names():
    whole, reward = (
        catalog({"item 9mm Rounds": "", "item Salt, fine": "", "item Pin": ""}),
        "Salt, fine, 9mm Rounds x2, Pins",
    )
    named = Catalog.holding(filter(None, map(whole.find_gear, names_in(reward))))
    assert read_gift(reward, named, trusting=True).gear == {"Salt, fine": 1, "9mm Rounds": 2, "Pin": 1}


@pytest.mark.parametrize(
    ("total", "found"), [(4, None), (5, "Easy"), (14, "Easy"), (15, "Hard"), (30, "Hard")]
)
def test_a_search_gives_the_hardest_find_that_it_reaches(total, found):
    finds = [entry("find", name, f"room=Gate, text=So, dc={dc}") for name, dc in (("Easy", 5), ("Hard", 15))]
    assert getattr(exploring.hardest(finds, total), "name", None) == found


def test_a_search_is_the_observe_roll_with_its_effects_and_a_low_one_can_be_rerolled():
    known, ana = catalog({"item Torch": "bonus=observe +2, rerolls=1"}), Character("Ana", intelligence=4)
    ana.inventory = [Gear("Torch")]
    assert [it.total for it in exploring.search(ana, known, World(), table(10, 2), reroll=True)] == [13, 5]
    assert [it.total for it in exploring.search(ana, known, World(), table(1), reroll=True)] == [4]


@pytest.mark.parametrize(("class_name", "kills"), [("", True), ("Jock", False)])
def test_a_trap_would_kill_at_minus_ten_after_the_class_has_had_its_say(class_name, kills):
    ana, trap = (
        Character("Ana", health=10, class_name=class_name),
        entry("trap", "Pit", "room=Gate, dc=12, damage=20"),
    )
    assert exploring.spring(trap, ana, catalog({}), table(12)).damage is None
    assert exploring.spring(trap, ana, catalog({}), table(11)).kills is kills
    assert exploring.survivable(99, ana, catalog({})) == (19 if kills else 26)


@pytest.mark.parametrize(
    ("guess", "opens"), [("A Raven!", True), ("the  crow", True), ("rave", False), ("?", False), ("a", False)]
)
def test_an_answer_is_judged_by_its_letters(guess, opens):
    assert exploring.is_answer(guess, entry("room", "Vault", "answer=raven; Crow")) is opens
