"""The text of a file that does not say how it was encoded."""

from rules.refusal import Refusal

NOT_A_SPREADSHEET = (
    "That file is not a spreadsheet that can be read. Save it as CSV, TSV, xlsx, JSON or text."
)
_SAVE_AGAIN = "Save it as CSV UTF-8 or UTF-8 text."

#: What spreadsheet programs save. Given every encoding to choose from, chardet takes `Éowyn` for cp437.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "mac_roman", "cp1250", "cp1251", "cp1253", "cp949", "cp932", "gb18030", "big5"),
)


def decode(data: bytes) -> tuple[str, str | None]:
    """The text and, if its encoding is not Unicode, what it was taken for."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise Refusal(NOT_A_SPREADSHEET)
    guess = None if encoding.lower().startswith(("utf", "ascii")) else encoding
    try:
        return data.decode(encoding), guess
    except UnicodeDecodeError as error:
        raise Refusal(
            f"The file is damaged at byte {error.start:,}, or mixes encodings. {_SAVE_AGAIN}"
        ) from None
