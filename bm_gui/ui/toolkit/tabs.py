"""Tabs whose panels are only built when first shown, which keeps the start quick."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QTabWidget, QWidget

from bm_gui.ui.toolkit.widgets import column, described, holding


class Page(NamedTuple):
    name: str
    title: str
    build: Callable[[], QWidget]
    room: float = 0.0
    """The share of the window's height that the panel needs, if more than usual."""


class Tabs(QTabWidget):
    def __init__(self, name: str, title: str, pages: list[Page], current: str | None) -> None:
        super().__init__()
        self.setObjectName(name)
        self.pages = pages
        self.panels: dict[str, QWidget] = {}
        described(self.tabBar(), f"{name}_bar", title)
        for page in pages:
            self.addTab(holding(column()), page.title)
        self.choose(current)
        self.currentChanged.connect(self._build_current)
        self._build_current()

    @property
    def page(self) -> Page:
        return self.pages[self.currentIndex()]

    def choose(self, name: str | None) -> None:
        """Show the page of this name, if it is one of these."""
        for index, page in enumerate(self.pages):
            if page.name == name:
                self.setCurrentIndex(index)

    @Slot()
    def _build_current(self) -> None:
        if self.page.name not in self.panels:
            self.panels[self.page.name] = panel = self.page.build()
            self.currentWidget().layout().addWidget(panel)  # type: ignore[union-attr]
