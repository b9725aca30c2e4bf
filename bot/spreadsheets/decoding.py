"""The text of a file that does not say how it was encoded."""

import codecs
import re
from contextlib import suppress

from rules.refusal import Refusal

NOT_A_SPREADSHEET = "That file is not a spreadsheet that can be read. Save it as CSV, TSV or xlsx."

# The little-endian mark of UTF-32 begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
#: What Excel's plain “CSV” means in each part of the world, likeliest first.
_LATIN = {"cp1252": "Western European", "mac_roman": "Mac Western European", "cp1250": "Central European"}
_ALPHABETS = {"cp1251": "Cyrillic", "cp1253": "Greek"}
_ASIAN = {"cp949": "Korean", "cp932": "Japanese", "gbk": "Simplified Chinese", "cp950": "Traditional Chinese"}
_EVERYDAY = {
    "cp949": re.compile(rb"(?:[A-Za-z]|[\xa1-\xa3\xb0-\xc8][\xa1-\xfe])+"),
    "cp932": re.compile(rb"(?:[A-Za-z]|[\x81-\x9f\xe0-\xea][\x40-\xfc])+"),
    "gbk": re.compile(rb"(?:[A-Za-z]|[\xa1-\xa3\xb0-\xf7][\xa1-\xfe])+"),
    "cp950": re.compile(rb"(?:[A-Za-z]|[\xa1-\xc6][\x40-\xfe])+"),
}
_PUNCTUATION = re.compile(r"^[‘“„«¡¿•]|[’”“»…°®™]$|’(?=[A-Za-z])|[–—×€]")
_WORD = re.compile(r"[^\x00-\x40\[-`{-\x7f\s]+")
_CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x19]")
_SAMPLE = 4096
_MOST_ACCENTED = 0.7


def decode(data: bytes) -> tuple[str, str | None]:
    """The text and, if its encoding had to be guessed, what it was taken for."""
    if encoding := _unicode_form(data):
        try:
            return data.decode(encoding), None
        except UnicodeDecodeError as error:
            raise Refusal(
                f"The file is damaged at byte {error.start:,}, or mixes encodings. Save it as CSV UTF-8."
            ) from None
    if len(_CONTROLS.findall(data[:_SAMPLE])) > 8:
        raise Refusal(NOT_A_SPREADSHEET)
    with suppress(UnicodeDecodeError):
        return data.decode(), None
    page = _code_page(data)
    return data.decode(page), (_LATIN | _ALPHABETS | _ASIAN)[page]


def _unicode_form(data: bytes) -> str | None:
    """By its mark or, for UTF-16 without one, by the zero that goes with each ASCII character."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    sample = data[:_SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if abs(even - odd) > len(sample) // 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _code_page(data: bytes) -> str:
    """A few names among numbers are too little for statistics alone, so spelling narrows the field first."""
    cells = dict.fromkeys(cell for cell in re.split(rb"[,;\t\r\n]", data) if not cell.isascii())
    telling = b" ".join(list(cells)[:200])
    words = {}
    for page in _LATIN | _ALPHABETS | _ASIAN:
        with suppress(UnicodeDecodeError):
            data.decode(page)
            words[page] = _foreign_words(telling.decode(page))
    spelled = [page for page in words if page not in _ASIAN and all(map(_is_spelled, words[page]))]
    latin = [page for page in spelled if page in _LATIN]
    if latin and sum(byte > 127 for byte in telling) <= _MOST_ACCENTED * len(telling):
        return latin[0]
    alphabets = [page for page in spelled if page in _ALPHABETS]
    asian = (page for page in words if page in _ASIAN and all(_is_everyday(w, page) for w in words[page]))
    pages = alphabets or list(asian)
    if not pages:
        raise Refusal("The file's encoding is unclear. Save it again as CSV UTF-8, or as xlsx.")
    from charset_normalizer import from_bytes

    best = from_bytes(telling, cp_isolation=pages).best()
    return best.encoding if best and best.coherence and best.encoding in pages else pages[0]


def _foreign_words(text: str) -> list[str]:
    return [part for word in _WORD.findall(text) for part in _PUNCTUATION.split(word) if not part.isascii()]


def _is_spelled(word: str) -> bool:
    return word.isalpha() and (word.isupper() or not any(c.isupper() for c in word[1:] if not c.isascii()))


def _is_everyday(word: str, page: str) -> bool:
    """Each of these code pages can read the others' bytes, but as characters that are seldom used."""
    return bool(_EVERYDAY[page].fullmatch(word.encode(page, "replace")))
