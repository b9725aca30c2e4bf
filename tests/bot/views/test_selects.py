from bot.views.panel import selects
from rules.asks import Choice, Field


def test_a_select_that_may_be_cleared_is_not_required():
    """Discord has refused `min_values: 0` otherwise."""
    ((select,),) = selects(("pick", 1), Field("using", "Using", [Choice("rage")], ()), ())
    sent = select.to_component_dict()
    assert (sent["min_values"], sent["required"]) == (0, False)
