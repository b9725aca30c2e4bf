import pytest

from rules.refusal import Refusal
from tests.rules.faceoff.ringside import ana, ben, bout

BENS_STRIKE = ("Ben", "strike")


class TestHardHitter:
    def test_doubles_strength_once_and_counts_for_fouls(self):
        match = bout(ana("martial arts"), ben()).answer("hard hitter", dice=[2, 3])
        assert (match.total("strikes Ben"), match.fouls("Ana")) == (8, 0)
        with pytest.raises(Refusal, match="already been used"):
            match.trade_misses().answer("hard hitter")

    @pytest.mark.parametrize(
        ("striker", "reason"),
        [(ana(), "unarmed damage die"), (ana("monk", strength=11), "positive Strength")],
    )
    def test_is_barred_with_a_reason(self, striker, reason):
        with pytest.raises(Refusal, match=reason):
            bout(striker, ben()).answer("hard hitter")


class TestGracefulSave:
    def nimble(self, **sheet):
        return ana("dex saves", dexterity=14, **sheet)

    def test_prevents_one_foul_without_changing_the_contest(self):
        match = bout(self.nimble(), ben()).strike(3, 1).answer("graceful save")
        assert (match.fouls("Ana"), match.endurance("Ben")) == (0, 5)
        assert match.trade_misses().strike(3, 1).fouls("Ana") == 1

    def test_can_be_kept(self):
        match = bout(self.nimble(), ben()).strike(3, 1).decline()
        assert match.fouls("Ana") == 1
        assert match.trade_misses().strike(3, 1).waiting == ("Ana", "graceful save")

    @pytest.mark.parametrize(("strength", "face", "fouls"), [(16, 2, 1), (22, 1, 2)])
    def test_is_not_offered_when_too_small_or_on_a_natural_1(self, strength, face, fouls):
        match = bout(self.nimble(strength=strength), ben()).strike(face, 10)
        assert (match.waiting, match.fouls("Ana")) == (BENS_STRIKE, fouls)

    def test_on_a_knockout_is_offered_only_against_a_third_foul(self):
        assert bout(self.nimble(), ben()).wound("Ben", 1).strike(4, 1).winners == ["Ana"]
        match = bout(self.nimble(), ben()).wound("Ben", 1).with_fouls("Ana", 2).strike(4, 1)
        assert match.answer("graceful save").winners == ["Ana"]

    def test_does_not_stack_with_mind_game(self):
        match = bout(self.nimble(charisma=13), ben()).answer("mind game", dice=[3, 10])
        assert (match.waiting, match.fouls("Ana")) == (BENS_STRIKE, 1)


class TestMindGame:
    def test_adds_the_better_of_charisma_and_intelligence(self):
        match = bout(ana("monk", charisma=13, intelligence=18), ben())
        assert match.offered == ["strike", "hard hitter", "mind game"]
        assert match.answer("mind game", dice=[10, 12]).total("strikes Ben") == 17

    def test_on_defence_is_chosen_before_any_die_and_is_then_gone(self):
        match = bout(ana(), ben(charisma=16)).strike()
        assert (match.waiting, match.ask.reaction) == (("Ben", "mind game"), True)
        assert match.answer("mind game", dice=[12, 7]).total("braces") == 15
        assert match.offered == ["strike"]

    def test_stays_on_a_check_rerolled_by_sharp_instincts(self):
        match = bout(ana(charisma=16, wisdom=13), ben()).answer("mind game", dice=[5, 10])
        assert match.answer("sharp instincts", dice=[11]).total("roll again") == 17


class TestSharpInstincts:
    def test_the_old_rolls_fouls_vanish(self):
        match = bout(ana(wisdom=13), ben()).strike(1, 8).answer("sharp instincts", dice=[12])
        assert (match.fouls("Ana"), match.endurance("Ben")) == (0, 4)

    def test_the_new_roll_stands_and_it_works_once(self):
        match = bout(ana(), ben(wisdom=13)).strike(12, 8).answer("sharp instincts", dice=[2])
        assert match.endurance("Ben") == 3
        assert match.strike(5, 10).waiting == ("Ana", "strike")

    def test_rerolls_both_dice_under_disadvantage(self):
        match = bout(ben(), ana(wisdom=13)).strike(20, 1).decline().strike(15, 2, 10)
        assert match.answer("sharp instincts", dice=[18, 9]).total("roll again") == 12

    def test_the_striker_chooses_before_the_defender(self):
        match = bout(ana(wisdom=13), ben(wisdom=13)).strike(12, 8)
        assert match.waiting == ("Ana", "reroll")
        assert match.decline().waiting == ("Ben", "reroll")

    def test_is_not_offered_when_no_roll_would_be_better(self):
        assert bout(ana(wisdom=13), ben()).strike(15, 2).waiting == BENS_STRIKE
        assert bout(ana(wisdom=13), ben()).wound("Ben", 1).strike(12, 8).over
        assert bout(ana(), ben(wisdom=13)).strike(10, 10).waiting == BENS_STRIKE
        assert bout(ana(), ben(wisdom=13)).with_fouls("Ana", 2).strike(4, 1).over

    def test_is_offered_on_a_miss_that_could_become_a_regain(self):
        assert bout(ana(), ben(wisdom=13)).wound("Ben", 4).strike(10, 10).waiting == ("Ben", "reroll")

    @pytest.mark.parametrize(("dice", "advice"), [((1, 10), "sharp instincts"), ((15, 10), "pass")])
    def test_is_suggested_for_a_bad_roll_and_never_spent_by_a_timeout(self, dice, advice):
        ask = bout(ana(wisdom=13), ben()).strike(*dice).ask
        assert (ask.suggested.choice, ask.safe.choice) == (advice, "pass")


class TestToughCookie:
    def test_saves_1_endurance_once_but_not_from_being_dazed(self):
        match = bout(ana(), ben("con saves")).strike(20, 1).answer("tough cookie")
        assert (match.endurance("Ben"), match.dazed("Ben")) == (4, True)
        assert match.said("Tough Cookie (house rule)")
        assert match.strike(12, 12, 12).strike(12, 8).endurance("Ben") == 3

    def test_is_offered_at_1_endurance_only_if_it_would_keep_them_up(self):
        assert bout(ana(), ben("con saves")).wound("Ben", 1).strike(15, 8).over
        match = bout(ana(), ben("con saves")).wound("Ben", 1).strike(12, 8).answer("tough cookie")
        assert (match.endurance("Ben"), match.waiting) == (1, BENS_STRIKE)

    def test_can_be_played_as_a_reroll(self):
        match = bout(ana(), ben("con saves", wisdom=13), tough_cookie="reroll").strike(12, 2)
        assert match.offered == ["tough cookie", "sharp instincts", "pass"]
        assert match.answer("tough cookie", dice=[8]).offered == ["sharp instincts", "pass"]
        assert (match.decline().endurance("Ben"), match.waiting) == (4, BENS_STRIKE)

    def test_as_a_reroll_does_not_stack_with_mind_game(self):
        match = bout(ana(), ben("con saves", charisma=13), tough_cookie="reroll").strike()
        assert match.answer("mind game", dice=[12, 8]).waiting == BENS_STRIKE

    def test_can_be_turned_off(self):
        assert bout(ana(), ben("con saves"), tough_cookie="off").strike(12, 8).endurance("Ben") == 4
