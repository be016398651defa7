"""The interface's language, and numbers as text."""

import math
from functools import cache
from importlib.resources import files
from numbers import Real
from string import Formatter

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QTranslator

from bm_gui.core.messages import Message

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}

_catalogue: dict[str, str] = {}


class _Typesetter(Formatter):
    """Numbers get a true minus sign."""

    def format_field(self, value: object, format_spec: str) -> str:
        text = format(value, format_spec)
        return text.replace("-", "−") if isinstance(value, Real) else text


def use_language(code: str) -> None:
    """Switch our own text and Qt's. Widgets that exist keep theirs until they are built again."""
    application = QCoreApplication.instance()
    assert application is not None
    translator = application.findChild(QTranslator, "qtbase") or QTranslator(application, objectName="qtbase")  # type: ignore[call-arg]
    _catalogue.clear()
    application.removeTranslator(translator)
    if code != "en":
        _catalogue.update(read_catalogue(code))
        translator.load(f"qtbase_{code}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
        application.installTranslator(translator)


@cache
def read_catalogue(code: str) -> dict[str, str]:
    if code == "en":
        return {}
    from babel.messages.pofile import read_po

    with (files("bm_gui.resources") / "translations" / f"{code}.po").open("rb") as file:
        return {str(entry.id): str(entry.string) for entry in read_po(file) if entry.id and entry.string}


def translated(text: str) -> str:
    """The translation of text that may be ours, such as an example's title, or else the text itself."""
    return _catalogue.get(text, text)


def tr(template: str, /, **arguments: object) -> str:
    """Translate a literal template, then fill it in."""
    return text_of(Message(template, **arguments))


def text_of(message: object) -> str:
    """A message or error from the core in the interface's language."""
    return message.render(translated, _Typesetter().format) if isinstance(message, Message) else str(message)


def number(value: float, digits: int = 4) -> str:
    """So many significant digits, with a true minus sign. The whole part is never rounded."""
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value:,.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value + 0.0:,.{digits}g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def energy_text(energy: float) -> str:
    """An energy, without the rounding noise of a sum that should be 0."""
    return number(0.0 if abs(energy) < 1e-13 else energy, 7)


def duration(seconds: float) -> str:
    if seconds < 1:
        return tr("under a second")
    if seconds < 120:
        return tr("about {count} s", count=round(seconds))
    if seconds < 7200:
        return tr("about {count} min", count=round(seconds / 60))
    if seconds < 172_800:
        return tr("about {count} h", count=round(seconds / 3600))
    return tr("about {count} days", count=number(round(seconds / 86_400)))
