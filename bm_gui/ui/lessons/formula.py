"""Formulas in a small part of TeX's notation, as Qt rich text."""

import re
import unicodedata
from collections.abc import Iterator
from html import escape

from bm_gui.ui.toolkit.theme import theme

TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
SYMBOLS = {
    "sum": "Σ", "cdot": "·", "times": "×", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠",
    "approx": "≈", "propto": "∝", "to": "→", "infty": "∞", "partial": "∂", "in": "∈", "pm": "±", "lambda": "λ",
    "varepsilon": "ε", "quad": "\u2003", ",": "\u2009", "left": "", "right": "", "{": "{", "}": "}",
}  # fmt: skip
FUNCTIONS = ("ln", "lg", "log", "exp", "min", "max")
TYPOGRAPHIC = {"-": "−", "'": "′"}
NESTED = re.compile(r"<sub [^>]*>(\d+)</sub>")
SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
DEEPEST = 20
DISPLAY_SIZE = 1.2
SCRIPT_BOOST = 1.15  # Qt sets scripts at two thirds, which is too small for the back row


def inline(source: str) -> str:
    return _joined(_pieces(iter(TOKEN.findall(source)), 1.0, 0))


def display(source: str) -> str:
    """Each line centred, with its fractions stacked."""
    t, rows = theme(), []
    style = f"font-size: {t.font(DISPLAY_SIZE).pixelSize()}px; white-space: pre"
    for line in filter(str.strip, source.splitlines()):
        above, below, run = "", "", ""
        for piece in (*_pieces(iter(TOKEN.findall(line.strip())), DISPLAY_SIZE, 0), None):
            if isinstance(piece, str):
                run += piece
                continue
            above += f"<td rowspan='2' valign='middle' style='{style}'>{_spaced(run)}</td>" if run else ""
            run = ""
            if piece:
                bar = f"border-bottom: {t.px(1)}px solid {t.text}"
                above += f"<td align='center' style='{style}; {bar}'>{piece[0]}</td>"
                below += f"<td align='center' style='{style}'>{piece[1]}</td>"
        cells = f"<tr>{above}</tr><tr>{below}</tr>"
        rows.append(f"<table align='center' cellspacing='0' cellpadding='{t.px(2)}'>{cells}</table>")
    return "".join(rows)


def _spaced(text: str) -> str:
    """Typed spaces beside another space add nothing."""
    return re.sub(r" *([ \u2003\u2009]) *", r"\1", text)


def _joined(pieces: Iterator[str | tuple[str, str]]) -> str:
    return "".join(piece if isinstance(piece, str) else "({})/({})".format(*piece) for piece in pieces)


def _pieces(tokens: Iterator[str], size: float, depth: int) -> Iterator[str | tuple[str, str]]:
    """Rich text, or for a fraction its two parts, up to the end of the group."""

    def argument() -> str:
        first = next((token for token in tokens if not token.isspace()), "")
        return _joined(_pieces(tokens if first == "{" else iter([first]), size, depth + 1))

    for token in tokens:
        if token == "}":
            return
        if depth > DEEPEST:
            yield escape(token)
        elif token == "{":
            yield _joined(_pieces(tokens, size, depth + 1))
        elif token in ("_", "^"):
            tag, pixels = "sub" if token == "_" else "sup", theme().font(size * SCRIPT_BOOST).pixelSize()
            # Qt cannot nest scripts, but Unicode has the digits, as in e^{1/T_0}.
            script = NESTED.sub(lambda nested: nested[1].translate(SUBSCRIPT_DIGITS), argument())
            yield f"<{tag} style='font-size: {pixels}px'>{script}</{tag}>"
        elif token == r"\frac":
            yield argument(), argument()
        elif token in (r"\text", r"\mathrm"):
            yield re.sub("</?i>", "", argument())
        else:
            yield _symbol(token)


def _symbol(token: str) -> str:
    if token.startswith("\\") and (name := token[1:]):
        if name in FUNCTIONS:
            return name
        try:
            case = "CAPITAL" if name.istitle() else "SMALL"
            token = SYMBOLS[name] if name in SYMBOLS else unicodedata.lookup(f"GREEK {case} LETTER {name}")
        except KeyError:
            return escape(token)
    variable = re.fullmatch("[A-Za-zα-ω]", token)
    return f"<i>{token}</i>" if variable else escape(TYPOGRAPHIC.get(token, token))
