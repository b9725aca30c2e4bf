"""Discord's limits on a message of components, some of which the simulator lets pass."""

from bot.views.text import length

_BUTTON, _SELECT, _ROW, _TEXT = 2, 3, 1, 10


def _walk(components):
    for component in components:
        yield component
        yield from _walk(component.get("components", []))


def assert_card_fits(card):
    if card.plain:
        assert length(card.message()["content"]) <= 2000 and len(card.rows) <= 5
    parts = list(_walk(card.view().to_components()))
    texts = [part["content"] for part in parts if part["type"] == _TEXT]
    ids = [part["custom_id"] for part in parts if "custom_id" in part]
    assert len(parts) <= 40
    assert all(text.strip() for text in texts) and 0 < sum(map(length, texts)) <= 4000
    assert len(set(ids)) == len(ids) and all(len(custom_id) <= 100 for custom_id in ids)
    for part in parts:
        if part["type"] == _ROW:
            kinds = [child["type"] for child in part["components"]]
            assert kinds == [_SELECT] or (set(kinds) == {_BUTTON} and len(kinds) <= 5)
        elif part["type"] == _BUTTON:
            assert 0 < length(part["label"]) <= 80
        elif part["type"] == _SELECT:
            options = part["options"]
            assert 1 <= len({option["value"] for option in options}) == len(options) <= 25
            assert sum(option["default"] for option in options) <= part["max_values"] <= len(options)
            assert all(
                length(option.get(key) or "") <= 100
                for option in options
                for key in ("label", "value", "description")
            )
