from rules.asks import Field
from rules.faceoff import FaceOff
from rules.game import World


class Rematch(FaceOff):
    key = "rematch"
    options = (Field.among("best_of", "Best of", ("1", "3", "7"), "1"),)


def test_two_games_each_have_their_own_house_rule_of_one_name():
    def best_of(game, **rules):
        return game.settle_options({}, World(house_rules=rules))["best_of"]

    assert (best_of(FaceOff(), best_of="3"), best_of(Rematch(), best_of="3")) == ("3", "1")
    assert [best_of(game, **{"rematch.best_of": "7"}) for game in (FaceOff(), Rematch())] == ["1", "7"]
