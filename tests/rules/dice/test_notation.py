import pytest

from rules.dice import DiceError, Face, Text, roll
from rules.refusal import Refusal
from tests.support.dice import ScriptedDie, seeded_die


def rolled(expression, *faces, stats=None):
    die = ScriptedDie(*faces)
    result = roll(expression, die, stats=stats)
    assert not die.faces
    assert list(result.dice) == die.rolled
    return result


@pytest.mark.parametrize(
    ("expression", "faces", "total"),
    [
        ("2d6+3", [4, 5], 12),
        ("1+2*3-4", [], 3),
        ("(1d4+1)*2", [3], 8),
        ("7/2*2", [], 7),
        ("7//2*2", [], 6),
        ("-7/2", [], -3),
        ("7%4", [], 3),
        ("1d6*1.5", [3], 4),
        ("0d6", [], 0),
        ("d%", [100], 100),
        ("4d6kh3", [1, 5, 3, 5], 13),
        ("4d6k3", [3, 5, 3, 6], 14),
        ("4d6k=3", [3, 5, 3, 6], 6),
        ("4d6p=3", [3, 5, 3, 6], 11),
        ("4d6p<3", [1, 2, 3, 4], 7),
        ("4d6k>=3", [1, 2, 3, 4], 7),
        ("4d6kh1kl1", [2, 6, 1, 3], 7),
        ("4d6kh1kl1", [3, 3, 3, 3], 3),
        ("4d6kh3pl1", [2, 6, 1, 3], 9),
        ("2d20kh+1", [4, 9], 10),
        ("(1d4, 2d6)kh1", [4, 1, 2], 4),
        ("(4d6)kl1", [4, 2, 5, 6], 2),
        ("2d6rr1", [1, 4, 1, 2], 6),
        ("2d6ro1", [1, 4, 1], 5),
        ("2d6ra6", [6, 6, 6], 18),
        ("2d6e6", [6, 2, 6, 1], 15),
        ("3d6mi2ma5", [1, 3, 6], 10),
        ("1d6mi7rr<7", [1], 7),
        ("1d20+5>=15", [10], 1),
        ("1d20+5≥15", [9], 0),
        ("3d6!=18", [6, 6, 6], 0),
        ("adv+1", [4, 17], 18),
        ("dis", [4, 17], 4),
        ("1d20+5 adv", [4, 17], 22),
        ("1d20 advantage", [4, 17], 17),
        ("1d20+5 with Disadvantage", [4, 17], 9),
        ("d20 dis + 5", [4, 17], 9),
        ("adv 1d20+5", [4, 17], 22),
        ("4d6dl1", [1, 5, 3, 5], 13),
        ("4d6dh1", [1, 5, 3, 5], 9),
        ("3d6!+1", [6, 1, 2, 6, 3], 19),
        ("4dF", [1, 2, 3, 3], 1),
        ("4dFkh1", [1, 2, 1, 2], 0),
        ("5d10cs>=6", [5, 6, 10, 1, 7], 3),
        ("2d10!cs10", [10, 3, 10, 2], 2),
        ("D8 + 1", [5], 6),
        (" 2 D 6 ", [1, 2], 3),
        ("4D6 KH3", [1, 5, 3, 5], 13),
        ("1d12 -4", [10], 6),
        ("1d12+-4", [10], 6),
        ("1d12--4", [10], 14),
        ("１ｄ２０＋５", [20], 25),
        ("٢d٦", [6, 6], 12),
        ("1d2\u200b0\u00a0×\u20092÷4", [20], 10),
    ],
)
def test_total(expression, faces, total):
    result = rolled(expression, *faces)
    assert (result.total, result.label) == (total, "")
    assert rolled(result.expression, *faces) == result


@pytest.mark.parametrize("minus", "−–—‐‑‒―﹣－➖")
def test_every_dash_subtracts(minus):
    assert rolled(f"1d12{minus}3", 10).total == 7


@pytest.mark.parametrize(
    "label",
    [
        *[
            "dagger throw",
            "pls be kind",
            "keep going",
            "evade",
            "dfense",
            "k9 unit",
            "e4",
            "pl",
            "mind",
            "ra1n",
        ],
        *[
            "advance",
            "disarm",
            "no advantage",
            "2nd try",
            "(Stealth)",
            "*ducks*",
            "**Hi**",
            "<@123>",
            "Ünï −３ ×",
        ],
    ],
)
@pytest.mark.parametrize(("expression", "total"), [("1d20", 11), ("1d20+2", 13)])
def test_a_label_never_changes_the_roll(expression, total, label):
    result = rolled(f"{expression} {label}", 11)
    assert (result.total, result.label) == (total, label)


@pytest.mark.parametrize(
    ("typed", "total", "label"),
    [
        ("d20+3 ! it’s fine", 14, "it’s fine"),
        ("1d20 # @everyone **hi**", 11, "@everyone **hi**"),
        ("1d20#+5 adv", 11, "+5 adv"),
        ("1d20 ! kh1 # 2", 11, "kh1 # 2"),
        ("1d20[#1 ! x] Hit", 11, "Hit"),
        ("1d20\u200b−1 Hit", 10, "Hit"),
    ],
)
def test_marked_labels_are_as_typed(typed, total, label):
    result = rolled(typed, 11)
    assert (result.total, result.label) == (total, label)


def test_the_expression_is_repeated_as_understood():
    assert roll("2X D%−4d6DL1[Cold Iron] +adv hit").expression == "2x 1d100 - 4d6pl1 [Cold Iron] + 2d20kh1"


def test_repeats_each_have_a_result():
    result = rolled("2x 2d6+1 arrows", 1, 2, 5, 6)
    assert [each.total for each in result.results] == [4, 12]
    assert str(result) == "arrows: 2x 2d6 + 1\n2d6 (1, 2) + 1 = 4\n2d6 (5, 6) + 1 = 12\nTotal: 16"


@pytest.mark.parametrize(
    ("expression", "faces", "text"),
    [
        ("3d6kh2[fire]", [1, 5, 3], "3d6kh2 (1 dropped, 5, 3) [fire] = 8"),
        ("2d6ro1", [1, 5, 3], "2d6ro1 (1 dropped, 5, 3) = 8"),
        ("1d6!mi2", [6, 1], "1d6e6mi2 (6!, 1→2) = 8"),
        ("(2d4+1, 9)kh1", [1, 2], "(2d4 (1, 2) + 1 dropped, 9)kh1 = 9"),
    ],
)
def test_plain_text(expression, faces, text):
    assert str(rolled(expression, *faces)) == text


def test_pieces_mark_dropped_dice_and_naturals():
    assert rolled("adv", 1, 19).results[0].pieces == (
        Text("2d20kh1 ("),
        Face(20, 1, 1, dropped=True),
        Text(", "),
        Face(20, 19, 19),
        Text(")"),
    )
    pieces = rolled("3d20mi20+1d100", 1, 20, 7, 20).results[0].pieces
    assert [piece.natural for piece in pieces if isinstance(piece, Face)] == [True, True, False, False]


def test_stats_come_from_the_sheet():
    result = rolled("1d20+DEX-str sneak", 10, stats={"dex": 3, "str": -1}.get)
    assert (result.total, result.label, result.expression) == (14, "sneak", "1d20 + 3 [dex] + 1 [str]")
    with pytest.raises(DiceError, match="“luck” is neither dice nor a stat"):
        roll("1d20+luck", stats={"dex": 3}.get)


@pytest.mark.parametrize(
    ("expression", "named"),
    [
        ("88888888d77777777", "1,000 dice"),
        ("500d6+501d6", "1,000 dice"),
        ("20x 51d6", "1,000 dice"),
        ("1d6e>0", "1,000 dice"),
        ("1d6rr<7", "1,000 dice"),
        ("1d3rr1rr2rr3", "1,000 dice"),
        ("1d6e<4e>3", "1,000 dice"),
        ("4d6rrl1", "1,000 dice"),
        ("1d1!", "1,000 dice"),
        ("1d1000001", "1,000,000 sides"),
        ("21x 1d6", "20 repeats"),
        ("0x 1d6", "20 repeats"),
        ("1d6 " + "a" * 497, "500 characters"),
        ("(" * 51 + "1d6" + ")" * 51, "50 levels"),
        ("1d20+dex", "needs a character sheet"),
    ],
)
def test_refused_before_any_die_is_rolled(expression, named):
    with pytest.raises(DiceError, match=named):
        roll(expression, ScriptedDie())


@pytest.mark.parametrize(
    ("expression", "total"),
    [
        ("1000d1", 1000),
        ("20x 50d1", 1000),
        ("1d1000000>0", 1),
        ("1d1 " + "a" * 496, 1),
        ("(" * 50 + "1d1" + ")" * 50, 1),
        ("1+2*-(" * 50 + "0" + ")" * 50, (1 - 2**50) // 3),
        ("1" + "+1" * 249, 250),
        ("1" + "-" * 498 + "1", 2),
    ],
)
def test_the_limits_themselves_are_allowed(expression, total):
    assert roll(expression).total == total


@pytest.mark.parametrize("expression", ["900d6e>1", "1000d6ro<7", "20x 50d6ra>0", "2d6kh1e>0"])
def test_rerolls_and_explosions_count_against_the_limit(expression):
    die = seeded_die(1)
    with pytest.raises(DiceError, match="1,000 dice"):
        roll(expression, die)
    assert len(die.rolled) <= 1000


@pytest.mark.parametrize(
    ("expression", "fault"),
    [
        ("1d0", "“1d0” has 0"),
        ("5/0", "“/ 0” would divide by zero"),
        ("5%(1d1-1)", "divide by zero"),
        ("2d", "sides is missing after “2d”"),
        ("1d20+", "missing after “1d20+”"),
        ("", "nothing to roll"),
        (" \u200b", "nothing to roll"),
        ("@here", "not “@here”"),
        ("(1d6+2", "closing parenthesis"),
        ("1d6+2)", "“)” makes no sense"),
        ("4d6k", "“k” makes no sense"),
        ("4d6r1", "“r1” makes no sense"),
        ("1d6.5", "“.5” makes no sense"),
        ("1d6²", "“²” makes no sense"),
        ("2(1d6)", "“(1d6)” makes no sense"),
        ("8d6[fire", "“[fire” makes no sense"),
        ("4d6mi>2", "plain number"),
        ("(1d6)e6", "only keep or drop"),
        ("4d6 drop lowest", "“drop lowest” would only be a label"),
        ("1d20+5, 2d6", "“, 2d6” would only be a label"),
        ("9" * 400 + "/1", "too large"),
        ("9" * 400 + ".0", "too large"),
        ("9" * 200 + ".*" + "9" * 200, "too large"),
    ],
)
def test_a_refusal_points_at_the_fault_and_shows_an_example(expression, fault):
    with pytest.raises(Refusal) as refusal:
        roll(expression)
    assert refusal.type is DiceError
    assert fault in str(refusal.value)
    assert "Try " in str(refusal.value)


def test_a_long_label_that_is_almost_operators_is_a_label():
    label = "kh1" + "k 1" * 160 + "y"
    assert rolled(f"1d6 {label}", 4).label == label
