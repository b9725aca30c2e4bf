import pytest

from rules.faceoff.competitor import Competitor
from rules.sheet import Sheet
from tests.rules.faceoff.ringside import GAME

WORDINGS = {
    "hard hitter": [
        "Hard-Hitter",
        "unarmed die",
        "unarmed strike damage die",
        "unarmed 1d6",
        "martial arts",
        "martial arts (d8)",
        "monk",
        "tavern brawler feat",
        "unarmed fighting",
    ],
    "graceful save": ["graceful save", "dex saves", "dexterity save", "Proficiency in Dex saving throws"],
    "tough cookie": ["tough cookie", "con saves", "str and con saves", "resilient (constitution)"],
}


@pytest.mark.parametrize(
    ("trait", "feature"), [(trait, feature) for trait, features in WORDINGS.items() for feature in features]
)
def test_a_feature_may_name_the_trait_or_its_prerequisite(trait, feature):
    sheet = Sheet("Ana", features=(feature, "rage 3"))
    assert Competitor.of(sheet).traits == (trait,)
    assert GAME.features(sheet) == {feature}


@pytest.mark.parametrize(
    "feature",
    ["claws 1d6", "natural weapons", "unarmed strike", "advantage on dex saves", "saves", "mind game"],
)
def test_other_features_give_nothing(feature):
    sheet = Sheet("Ana", features=(feature,))
    assert (Competitor.of(sheet).traits, GAME.features(sheet)) == ((), set())


@pytest.mark.parametrize(
    ("ability", "trait"),
    [("charisma", "mind game"), ("intelligence", "mind game"), ("wisdom", "sharp instincts")],
)
def test_a_score_of_13_qualifies(ability, trait):
    assert Competitor.of(Sheet("Ana", **{ability: 12})).traits == ()
    assert Competitor.of(Sheet("Ana", **{ability: 13})).traits == (trait,)


def test_naming_a_trait_that_the_scores_give_or_a_save_rolled_here_is_recognised():
    features = ("mind games", "sharp instincts", "cha saves", "int saves")
    assert GAME.features(Sheet("Ana", wisdom=13, charisma=13, features=features)) == set(features)
