"""Choosing a view and a size, and copying or saving the figure."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt, Slot
from PySide6.QtGui import QCursor, QGuiApplication
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from bm_gui.core.messages import Message, Progress
from bm_gui.files.atomic import replacing
from bm_gui.ui.document.model import Document
from bm_gui.ui.document.writer import Writer
from bm_gui.ui.figures.animation import Animation
from bm_gui.ui.figures.rendering import as_image, as_png, as_svg, figure_size
from bm_gui.ui.toolkit.commands import Command
from bm_gui.ui.toolkit.dialogs import choose_file
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.widgets import Choices, button, column, count_box, label, row

if TYPE_CHECKING:
    from bm_gui.ui.window.main_window import MainWindow

SLIDE_WIDTH, MOST_PIXELS = 1920, 6000


def figure_commands(window: MainWindow) -> list[Command]:
    def save_animation() -> None:
        record = partial(window.session.part(Animation).record, lambda: window.workspace.views)
        _choose_path(window, tr("Save the run as a GIF"), ".gif", record)

    def copy_pointed() -> None:
        name = _pointed_view(window)
        copy_figure(window, name, _slide_size(window.workspace.figures()[name][0]))

    tip = tr("Copy the view under the pointer as an image")
    return [
        Command("copy_figure", tr("Copy figure"), copy_pointed, "Ctrl+Shift+C", "content-copy", tip),
        Command("save_figure", tr("Save figure…"), lambda: FigureDialog(window).open(), "Ctrl+P", "image-outline"),
        Command("save_animation", tr("Save the run as a GIF…"), save_animation, icon="movie-open-outline"),
    ]


def copy_figure(window: MainWindow, name: str, size: QSize) -> None:
    view, page = window.workspace.figures()[name]
    QGuiApplication.clipboard().setImage(as_image(view, page.build, size))
    window.session.confirm(Message("Copied the figure “{name}”.", name=page.title))


def save_figure(window: MainWindow, name: str, size: QSize, path: Path) -> None:
    """As SVG or PNG, by the path's extension."""
    view, page = window.workspace.figures()[name]
    svg = as_svg(view, page.build, size) if path.suffix.lower() == ".svg" else None
    contents = as_png(view, page.build, size) if svg is None else lambda: svg

    def write(_: Progress) -> None:
        with replacing(path) as file:
            file.buffer.write(contents())

    window.session.part(Writer).export(path, write)


class FigureDialog(QDialog):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.setObjectName("figure_dialog")
        self.setWindowTitle(tr("Save figure"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        titles = {name: page.title for name, (_, page) in window.workspace.figures().items()}
        self._view = Choices("figure_view", tr("View"), tr("One of the views now on screen"), titles)
        self._view.show_value(_pointed_view(window))
        self._view.currentIndexChanged.connect(self._suggest_size)
        self._width = count_box("figure_width", tr("Width in pixels"), "", 200, MOST_PIXELS)
        self._height = count_box("figure_height", tr("Height in pixels"), "", 100, MOST_PIXELS)
        form = QFormLayout()
        for field in (self._view, self._width, self._height):
            form.addRow(label(field.accessibleName()), field)
        buttons = row(
            button("figure_copy", tr("Copy"), tr("Copy as an image"), self._copy),
            None,
            button("figure_close", tr("Close"), tr("Close"), self.reject),
            button(
                "figure_svg",
                tr("Save SVG…"),
                tr("Lines and text that stay sharp at any size"),
                lambda: self._save(".svg"),
            ),
            button(
                "figure_png", tr("Save PNG…"), tr("An image of this size"), lambda: self._save(".png"), primary=True
            ),
        )
        self.setLayout(column(form, label(tr("Figures are drawn on white."), "muted"), buttons, margin=14, spacing=12))
        self._suggest_size()

    @Slot()
    def _suggest_size(self) -> None:
        size = _slide_size(self._window.workspace.figures()[self._view.currentData()][0])
        self._width.setValue(size.width())
        self._height.setValue(size.height())

    def _size(self) -> QSize:
        return QSize(self._width.value(), self._height.value())

    def _copy(self) -> None:
        copy_figure(self._window, self._view.currentData(), self._size())
        self.accept()

    def _save(self, suffix: str) -> None:
        save = partial(save_figure, self._window, self._view.currentData(), self._size())
        self.accept()
        _choose_path(self._window, self.windowTitle(), suffix, save)


def _slide_size(view: QWidget) -> QSize:
    return figure_size(view).scaled(SLIDE_WIDTH, SLIDE_WIDTH, Qt.AspectRatioMode.KeepAspectRatio)


def _pointed_view(window: MainWindow) -> str:
    figures = window.workspace.figures()
    pointed = (name for name, (view, _) in figures.items() if view.rect().contains(view.mapFromGlobal(QCursor.pos())))
    return next(pointed, next(iter(figures)))


def _choose_path(window: MainWindow, title: str, suffix: str, chosen: Callable[[Path], None]) -> None:
    name = window.session.part(Document).file_stem
    choose_file(window, title, [f"{suffix[1:].upper()} (*{suffix})"], chosen, name, suffix)
