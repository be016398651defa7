"""The user's choice of language, theme, scale and presentation mode."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QLocale, QObject, Qt, Signal, Slot
from PySide6.QtGui import QFontDatabase, QGuiApplication, QScreen

from bm_gui.ui.toolkit.i18n import LANGUAGES, read_catalogue
from bm_gui.ui.toolkit.preferences import stored
from bm_gui.ui.toolkit.tasks import Task
from bm_gui.ui.toolkit.theme import DARK, LIGHT, PROJECTOR, Theme

SCALES = (0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5)


def has_chinese_font() -> bool:
    return bool(QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese))


class Appearance(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, language: str | None = None) -> None:
        super().__init__(parent)
        system = "zh_CN" if QLocale.system().uiLanguages()[0].startswith("zh") else "en"
        language = language or str(stored().value("language", system))
        self.wanted_language = language if language in LANGUAGES else system
        self.colours = str(stored().value("colours", "system"))
        """`system`, `light` or `dark`."""
        self.scale = min(SCALES, key=lambda scale: abs(scale - stored().value("scale", 1.0, type=float)))  # type: ignore[operator]
        self.presenting = False
        self._reading = Task(self)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    @property
    def language(self) -> str:
        """English stands in where Chinese could only be drawn as boxes."""
        return "en" if self.wanted_language == "zh_CN" and not has_chinese_font() else self.wanted_language

    def theme(self, screen: QScreen) -> Theme:
        ratio = screen.devicePixelRatio()
        if self.presenting:
            return replace(PROJECTOR, scale=self.scale * max(1.25, screen.size().height() / 620), pixel_ratio=ratio)
        system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.colours == "dark" or (self.colours == "system" and system_dark)
        return replace(DARK if dark else LIGHT, scale=self.scale, pixel_ratio=ratio)

    def choose_language(self, code: str) -> None:
        def switch(_: object) -> None:
            self.wanted_language = code
            self._keep("language", code)

        self._reading.start(lambda _: read_catalogue(code), switch)

    def choose_colours(self, colours: str) -> None:
        self.colours = colours
        self._keep("colours", colours)

    def zoom(self, notches: int) -> None:
        """Scale the interface up or down, or with 0 back to normal."""
        index = min(max(SCALES.index(self.scale) + notches, 0), len(SCALES) - 1)
        self.scale = SCALES[index] if notches else 1.0
        self._keep("scale", self.scale)

    def present(self, presenting: bool) -> None:
        self.presenting = presenting
        self.changed.emit()

    def _keep(self, key: str, value: Any) -> None:
        stored().setValue(key, value)
        self.changed.emit()

    @Slot()
    def _follow_system(self) -> None:
        if self.colours == "system":
            self.changed.emit()
