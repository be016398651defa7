"""A lesson's Markdown as Qt rich text. HTML in it stays text, and it can load nothing."""

import re

from PySide6.QtGui import QTextDocument

from bm_gui.ui.lessons import formula
from bm_gui.ui.toolkit.theme import theme

# As in Pandoc, so that "$5 or $6" is no formula.
INLINE = re.compile(r"(?<!\\)\$(?!\s)([^$\n]+)(?<!\s)\$(?!\d)")
MARK = "\ufffd"
"""Stands for a formula while Qt reads the Markdown. Emphasis may end beside it."""
MARKED = re.compile(rf"{MARK}(\d+){MARK}")
VALUE = re.compile(rf"(?<={MARK}) = ")
FEATURES = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML


def rich_text(markdown: str) -> str:
    parts = markdown.replace(MARK, "").split("$$")
    return "".join(
        formula.display(part) if index % 2 else _prose(part) for index, part in enumerate(parts) if part.strip()
    )


def _prose(markdown: str) -> str:
    formulas: list[str] = []

    def set_aside(match: re.Match[str]) -> str:
        formulas.append(f"<nobr>{formula.inline(match[1])}</nobr>")
        return f"{MARK}{len(formulas) - 1}{MARK}"

    document = QTextDocument()
    unbroken = VALUE.sub("\xa0=\xa0", INLINE.sub(set_aside, markdown))
    document.setMarkdown(unbroken, FEATURES)
    body = document.toHtml().partition("<body")[2].partition(">")[2].removesuffix("</body></html>")
    body = re.sub(r"<img [^>]*>|</?a\b[^>]*>", "", body)
    body = re.sub(r'<p style="[^"]*"', f'<p style="margin: {theme().px(3)}px 0"', body)
    return MARKED.sub(lambda match: "".join(formulas[int(match[1]) :][:1]), body)
