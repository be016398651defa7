"""What the text formats share: decoding, numbered lines, and numbers as people type them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bm_gui.core.messages import InputError, Progress, no_progress
from bm_gui.core.network import MAX_MAGNITUDE

ENCODINGS = ["utf_8", "utf_16", "gb2312", "gb18030", "cp1252"]
# Other text seldom fits these by chance, and a table may have too little text for charset-normalizer to rank them.
# GB2312 is the common part of GB18030, which has the right dot and dash.
PREFERRED = {"utf_8": "utf_8", "utf_16": "utf_16", "gb2312": "gb18030"}
MAX_BYTES = 2**30  # room for the most links, at 50 bytes each
CHUNK = 2**16
LINE_END = re.compile(r"\r*\n|\r")
# Typographic signs become plain, and the no-break spaces that group thousands go.
PLAIN = str.maketrans("−–－﹣．", "----.", "\xa0\u202f")
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+")


@dataclass(frozen=True)
class Source:
    """A file's content, and what the user said about it."""

    content: bytes
    maximize: bool = False
    colours: int | None = None
    progress: Progress = no_progress

    @cached_property
    def text(self) -> str:
        from charset_normalizer import from_bytes

        # Rows of numbers look like noise to its test for mess, which the threshold turns off.
        matches = from_bytes(self.content, cp_isolation=ENCODINGS, threshold=100, preemptive_behaviour=False)
        if not matches:
            raise InputError("This is not a text file.")
        fitting = [encoding for match in matches for encoding in match.could_be_from_charset]
        encoding = next((PREFERRED[name] for name in PREFERRED if name in fitting), fitting[0])
        return self.content.decode(encoding).lstrip("\ufeff")


def read_file(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        content = path.read_bytes() if size <= MAX_BYTES else None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError("Could not open {path}: {cause}.", path=path, cause=cause) from error
    if content is None:
        raise InputError("{path} is larger than the limit of 1 GB.", path=path)
    if not content or content.isspace():
        raise InputError("{path} is empty.", path=path)
    return content


def lines(text: str, progress: Progress = no_progress) -> Iterator[str]:
    """The lines without their ends, split a little at a time so that other threads get their turn."""
    start = 0
    while start < len(text):
        progress(start / len(text))
        end = LINE_END.search(text, start + CHUNK)
        yield from LINE_END.split(text[start : end.start() if end else None].removesuffix("\r"))
        start = end.end() if end else len(text)


def words_by_line(source: Source) -> Iterator[tuple[int, list[str]]]:
    """The number and words of each line that has any before a # comment."""
    for line_number, line in enumerate(lines(source.text, source.progress), 1):
        if "#" in line:
            line = line.partition("#")[0]
        words = line.replace(";", " ").split()
        # A comma separates, unless it stands inside one of several words, as a decimal comma does.
        if "," in line and (len(words) == 1 or any(word.endswith(",") for word in words)):
            words = line.replace(",", " ").split()
        if words:
            yield line_number, words


def as_number(word: str, decimal_comma: bool | None = None) -> float | None:
    """The number that the word spells, or None. Unless `decimal_comma` says which, 1,234 is too ambiguous to be one."""
    word = word.translate(PLAIN)
    if word.startswith("(") and word.endswith(")"):  # how Excel's number formats show a negative
        word = "-" + word[1:-1]
    if "," in word:
        if not decimal_comma and GROUPED.fullmatch(word.partition(".")[0]):
            if decimal_comma is None and "." not in word and word.count(",") == 1:
                return None
            word = word.replace(",", "")
        elif "." in word and GROUPED.fullmatch(word.partition(",")[0].replace(".", ",")):
            word = word.replace(".", "")
    try:
        return None if "_" in word else float(word.replace(",", "."))
    except ValueError:
        return None


def number(word: str, line: int) -> float:
    try:
        value: float | None = float(word)
    except ValueError:
        value = as_number(word)
    if value is None and "," in word:
        raise InputError("Line {line}: write {word!r} with a decimal point and no commas.", line=line, word=word[:40])
    if value is None or not abs(value) <= MAX_MAGNITUDE:
        raise InputError("Line {line}: {word!r} is not a finite number within ±1e150.", line=line, word=word[:40])
    return value


def whole(word: str, line: int, least: int = 0, most: int = 10**18) -> int:
    value = number(word, line)
    if not (least <= value <= most and value.is_integer()):
        raise InputError(
            "Line {line}: {word} is not a whole number from {least:,} to {most:,}.",
            line=line,
            word=word[:40],
            least=least,
            most=most,
        )
    return int(value)
