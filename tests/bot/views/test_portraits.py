import pytest

from bot.views.cards import Card, Picture

CDN = "https://cdn.discordapp.com/attachments/1/2/ana.png"
MEDIA = "https://media.discordapp.net/attachments/1/2/ana.png"
SIGNED = "?ex=65d903de&is=65c68ede&hm=2481f30d&"


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (CDN + SIGNED, CDN),
        (MEDIA + SIGNED + "format=webp&width=400", MEDIA + "?format=webp&width=400"),
        ("https://example.org/attachments/ana.png" + SIGNED,) * 2,
        ("attachment://chart.png",) * 2,
    ],
)
def test_an_attachment_is_shown_without_the_parameters_that_expire(stored, shown):
    (container,) = Card(["Ana"], picture=Picture(stored, "Ana"), portraits={0: stored}).view().to_components()
    beside, gallery = container["components"]
    assert [beside["accessory"]["media"]["url"], gallery["items"][0]["media"]["url"]] == [shown, shown]
