"""The files themselves, with no bot."""

import re
from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.cogs.events.story import files
from bot.services.events.falls import Fall
from bot.services.events.manuscript import Manuscript, SceneSource
from bot.views import html
from rules import codec
from rules.entries import Entry, Told, Tone
from rules.freakfest.character import HealthState

NASTY = '<script>alert("x")</script> **<b>** &amp; {{ 7*7 }} [a](javascript:b) <img src=x>'


class Tags(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.seen, self.open, self.text = set(), [], ""
        self.feed(page)

    def handle_starttag(self, tag, attributes):
        self.seen.add(tag)
        self.open += [] if tag in ("br", "hr", "meta", "img") else [tag]

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        self.text += data


def scene(day, *entries, title=""):
    told = [((0.0, 0), codec.dump_list(Entry, [entry]), 1, "", "") for entry in entries]
    return SceneSource(day, title, passages=told)


def manuscript(*scenes, name="Carnival", **rest):
    ends = {"cast": {"Ana": ""}, "portraits": {}, "finds": {}, "fallen": [], "revived": set()}
    return Manuscript(name, 1.0, 2.0, "Once.", list(scenes), **ends | rest)


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ("*a* **b** __c__ ~~d~~", ["<em>a</em> <strong>b</strong> <u>c</u> <s>d</s>"]),
        ("||the *mole*||", ['<span class="spoiler" tabindex="0">the <em>mole</em></span>']),
        ("*one\ntwo\n\nthree*", ["<em>one<br>two</em>", "<em>three</em>"]),
        ("2 * 3 and snake_case_name \\*", ["2 * 3 and snake_case_name *"]),
        ("<:bat:12> <@12> <b>", [":bat: @someone &lt;b&gt;"]),
        (
            "See https://a.example/x_y_z.",
            ['See <a href="https://a.example/x_y_z">https://a.example/x_y_z</a>.'],
        ),
    ],
)
def test_a_post_keeps_its_emphasis_and_spoilers(post, expected):
    assert html.paragraphs(post) == expected


@settings(max_examples=150, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from([*'*_~|\\<>&"\n a', "**", "||", "\n\n", "https://a.b/", "<i>"]), max_size=25))
def test_any_post_is_balanced_html_of_its_own_marks_with_all_its_letters(pieces):
    read = [Tags(str(paragraph)) for paragraph in html.paragraphs("".join(pieces))]
    assert all(it.seen <= {"em", "strong", "u", "s", "span", "br", "a"} and not it.open for it in read)
    assert sum(it.text.count("a") for it in read) == "".join(pieces).count("a")


def test_users_text_stays_text_wherever_it_stands():
    line = Entry(None, "", Tone.HIT, told=Told(lead=NASTY, working=NASTY))
    source = manuscript(
        scene(0, Entry(NASTY, "Hi", Tone.PROSE), line, title=NASTY),
        name=NASTY,
        cast={NASTY: "javascript:alert(1)", "Ana": 'https://a.example/"onerror="x'},
        finds={NASTY: NASTY},
        fallen=[Fall(NASTY, HealthState.DEAD, NASTY)],
    )
    (page,) = (it.decode() for it in files.make(source, "html").values())
    read = Tags(page)
    assert not read.seen & {"script", "b", "a"} and read.text.count(NASTY) == 11
    assert page.count("<img") == 1 and '"onerror' not in page
    (markdown,) = (it.decode() for it in files.make(source, "markdown").values())
    assert not re.search(r'<script|<b>|<img src=x|[^\\]\[a\]|"onerror', markdown)


@pytest.mark.parametrize("format", files.FORMATS)
def test_a_day_that_is_too_large_is_split_again_and_nothing_is_lost(format):
    posts = [Entry("Ana", f"Post {number}. " + "word " * 200, Tone.PROSE) for number in range(60)]
    made = files.make(manuscript(scene(1, *posts[:5]), scene(2, *posts[5:])), format, 30_000)
    names, pages = list(made), [it.decode() for it in made.values()]
    assert names[0].startswith("carnival-day-1.") and names[1].startswith("carnival-day-2-part-1.")
    assert max(map(len, made.values())) <= 30_000
    assert re.findall(r"Post (\d+)", "".join(pages)) == [str(number) for number in range(60)]
    assert ["Once." in it for it in pages] == ["The cast" in it for it in pages][::-1]
    assert sum("Once." in it for it in pages) == 1


def test_quotations_lists_breaks_and_discords_own_marks_are_set_in_either_format():
    post = "> said\n- one\n- two\n\n* * *\n\n||a mole|| __under__\n||hidden\n- still hidden||"
    source = manuscript(scene(0, Entry(None, post, Tone.PROSE)), finds={"Ana": "[secret]"})
    page, markdown = (next(iter(files.make(source, it).values())).decode() for it in files.FORMATS)
    assert '<blockquote dir="auto">said</blockquote><ul dir="auto"><li>one</li><li>two</li></ul><hr>' in page
    assert "hidden<br>- still hidden</span>" in page and not Tags(page).open
    assert "> said\n\n- one  \n- two\n\n* * *\n" in markdown and "<u>under</u>" in markdown
    assert markdown.count("<details>") == 3 and "||" not in markdown and "something secret" in markdown


@pytest.mark.parametrize(
    ("referees", "told"),
    [
        ("One side is left standing: Players (Ana and Ben).", "Ana and Ben are left standing."),
        ("One side is left standing: Rivals (Ben).", "Ben is left standing."),
        ("No side has won.", "The fight ends undecided."),
        ("tries something else, for a moderator to rule on", "improvises"),
    ],
)
def test_the_referees_words_are_told_as_a_story_has_them(referees, told):
    (page,) = files.make(manuscript(scene(0, Entry(None, referees))), "html").values()
    assert f">{told}<" in page.decode()
