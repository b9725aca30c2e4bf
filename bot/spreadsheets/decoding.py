"""The text of a file that does not say how it was encoded."""

import codecs
import re
from contextlib import suppress

from charset_normalizer import from_bytes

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
#: What Excel's plain “CSV” means in each part of the world.
_CODE_PAGES = {
    "cp1252": "Western European",
    "mac_roman": "Mac Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp932": "Japanese",
    "gbk": "Simplified Chinese",
    "cp949": "Korean",
    "cp950": "Traditional Chinese",
}
_LATIN = ("cp1252", "mac_roman", "cp1250")
_FOREIGN = re.compile(r"[^\x00-\x7f]{4}")
_WORD = re.compile(r"[A-Za-z]*[^\x00-\x7f\s][^\x00-\x40\s]*")
_PUNCTUATION = re.compile(r"^[‘“„«¡¿•]|[’”“»…°®™]$|’(?=[A-Za-z])|[–—×€]")
_CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x19]")
_SAMPLE = 4096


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
    return data.decode(page), _CODE_PAGES[page]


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
    # A roster has a few accented names among its numbers: too little for a statistical guess to get right.
    for page in _LATIN:
        with suppress(UnicodeDecodeError):
            if _reads_as_latin(data.decode(page)):
                return page
    telling = b" ".join(word for word in re.split(rb"[,;\t\r\n]", data) if not word.isascii())
    for match in from_bytes(telling, cp_isolation=list(_CODE_PAGES), threshold=0.5):
        with suppress(UnicodeDecodeError):
            data.decode(match.encoding)
            return match.encoding
    raise Refusal("The file's encoding is unclear. Save it again as CSV UTF-8, or as xlsx.")


def _reads_as_latin(text: str) -> bool:
    """Whether all that is not ASCII could be accents and punctuation."""
    words = {part for word in set(text.split()) for found in _WORD.findall(word) for part in _parts(found)}
    return not _FOREIGN.search(text) and all(map(_is_spelled, words))


def _parts(word: str) -> list[str]:
    return [part for part in _PUNCTUATION.split(word) if not part.isascii()]


def _is_spelled(word: str) -> bool:
    return word.isalpha() and (word.isupper() or not any(c.isupper() for c in word[1:] if not c.isascii()))
