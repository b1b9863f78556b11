"""From a table's bytes to its text."""

import re

from texture_scale.errors import InvalidTable

# Excel reads a file as UTF-8 only when it starts with this mark. pandas skips it.
BOM = "\ufeff"

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_LATIN = ("cp1252", "cp1250", "cp1254", "mac_roman")
_OTHER_SCRIPTS = ("cp1251", "cp1253", "cp932", "cp949", "gb18030")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")

# Windows' no-break space, °, ±, ², µ and ×, among ASCII. They belong to no language, yet the
# bytes of µM are a Korean syllable too.
_SYMBOLS = re.compile(rb"(?<![\x80-\xff])[\xa0\xb0\xb1\xb2\xb5\xd7](?![\x80-\xff])")
_WORDS = re.compile(rb"[A-Za-z]{0,20}[\x80-\xff][\x40-\xff]*")
# Other scripts have runs of high bytes, apart from katakana, whose letters start with 0x83.
_RUN = re.compile(rb"[\x80-\xff]{2}|\x83")


def decode(data: bytes) -> str:
    if data.startswith(_WORKBOOKS):
        raise InvalidTable("This is a workbook. In the spreadsheet, save it as CSV.")
    encoding = _detect(data, (*_UNICODE, *_LATIN))
    if not encoding.lower().startswith("utf"):
        # A sheet is mostly file names and numbers, which would drown its few telling words.
        words = b" ".join(_WORDS.findall(_SYMBOLS.sub(b" ", data)))
        candidates = (*_LATIN, *_OTHER_SCRIPTS) if _RUN.search(words) else _LATIN
        encoding = _detect(words, candidates)
    try:
        # Joining two exports leaves a mark in the middle, and DOS tools end with Ctrl-Z.
        return data.decode(encoding).replace(BOM, "").rstrip("\x1a")
    except UnicodeError:
        raise InvalidTable("The table is not readable text. Save it as CSV UTF-8.") from None


def _detect(data: bytes, candidates: tuple[str, ...]) -> str:
    import chardet  # Slow to import, and writing needs none of it.

    guess = chardet.detect(
        data, include_encodings=candidates, max_bytes=len(data) + 1, empty_input_encoding="cp1252"
    )
    return guess["encoding"] or "utf-8"
