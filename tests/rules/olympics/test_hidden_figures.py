"""What stays on show when an NPC is hidden must not turn on its figures."""

from rules.edits import Adjust, Call
from tests.rules.olympics.track import Track, athlete


def npc_race(skills=""):
    return Track().join("Pip", athlete("Pip", skills), npc=True).begin(dice=[10, 1])


def words(run):
    options = [(option.label, option.note) for option in run.ask.options]
    return [(e.text, e.outcome) for e in run.entries], run.seat("Pip").notes, run.ask.prompt, options


def test_an_npcs_bonuses_are_in_its_details_and_in_no_words():
    low, high = (npc_race().edit(Call("Pip", "bonus", amount=n), Adjust("Pip", "surge", n)) for n in (2, 7))
    assert words(low) == words(high)
    assert high.seat("Pip").details[-2:] == ("surge +7", "ruling +7")


def test_an_npcs_buttons_do_not_name_its_best_skill():
    assert words(npc_race("bluff +9")) == words(npc_race("acrobatics +9"))


def test_an_npcs_surge_offer_does_not_give_its_size():
    low, high = (npc_race().edit(Adjust("Pip", "surge", n)).check("bluff", 10) for n in (1, 6))
    assert low.waiting == ("Pip", "surge")
    assert words(low) == words(high)


def test_whether_an_npc_is_offered_its_surge_does_not_turn_on_its_size():
    low, high = (npc_race().edit(Adjust("Pip", "surge", n)).check("bluff", 12) for n in (1, 6))
    assert words(low) == words(high)
    assert (low.ask.suggested.choice, high.ask.suggested.choice) == ("keep", "spend")
