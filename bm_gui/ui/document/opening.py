"""Opening files, and the list of recent ones."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Slot
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QMenu, QWidget

from bm_gui.files.load import FORMATS
from bm_gui.ui.document.model import Document
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.dialogs import Question, choose_file
from bm_gui.ui.toolkit.fields import parse_whole
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.preferences import stored
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Choices, described, label, plain_tip

MOST_RECENT = 10


def format_names() -> dict[str, str]:
    return {
        "document": tr("bm-gui documents"),
        "table": tr("Weight table"),
        "gset": tr("Max-Cut, Gset or rudy"),
        "biqmac": tr("QUBO, Biq Mac"),
        "qbsolv": tr("QUBO, qbsolv"),
        "tsplib": tr("Travelling salesman, TSPLIB"),
        "dimacs": tr("Graph colouring, DIMACS"),
        "gml": tr("Max-Cut, GML"),
        "graphml": tr("Max-Cut, GraphML"),
    }


def open_file(parent: QWidget, document: Document, with_options: bool = False) -> None:
    def chosen(path: Path) -> None:
        if with_options:
            OptionsDialog(parent, document, path).open()
        else:
            document.replace_with(path)

    # Gset files have any extension or none, so all files come first.
    kinds = [f"{text} ({' '.join('*' + end for end in FORMATS[name])})" for name, text in format_names().items()]
    choose_file(parent, tr("Open"), [tr("All files") + " (*)", *kinds], chosen)


class OptionsDialog(Question):
    """What a file leaves open: its format, whether to maximise, and the number of colours."""

    def __init__(self, parent: QWidget, document: Document, path: Path) -> None:
        self._document, self._path = document, path
        formats = {"": tr("Recognise it")} | format_names()
        self._format = Choices("open_format", tr("Format"), tr("How to read the file"), formats)
        tip = tr("Look for the highest value of a QUBO, and not the lowest")
        self._maximise = described(QCheckBox(tr("Maximise")), "open_maximise", tr("Maximise"), tip)
        tip = tr("The number of colours for a graph colouring")
        self._colours = described(
            QLineEdit(placeholderText=tr("As a greedy colouring")), "open_colours", tr("Colours"), tip
        )
        form = QFormLayout()
        form.setSpacing(theme().px(8))
        for text, field in ((tr("Format"), self._format), ("", self._maximise), (tr("Colours"), self._colours)):
            form.addRow(text, field)
        super().__init__(parent, "open_options", tr("Open with options"), label(path.name, "muted", wrap=True), form)
        self.cancellable()
        self.answer("open", tr("Open"), tr("Open the file"), self._open, primary=True)
        self._format.currentIndexChanged.connect(self._offer)
        self._offer()

    @Slot()
    def _offer(self) -> None:
        by_extension = next((name for name, ends in FORMATS.items() if self._path.suffix.lower() in ends), None)
        kind = self._format.currentData() or by_extension
        self._maximise.setEnabled(kind in (None, "biqmac", "qbsolv"))
        self._colours.setEnabled(kind in (None, "dimacs"))

    def _open(self) -> None:
        self._document.replace_with(
            self._path,
            format=self._format.currentData() or None,
            maximize=self._maximise.isEnabled() and self._maximise.isChecked(),
            colours=parse_whole(self._colours.text()) if self._colours.isEnabled() else None,
        )


class RecentFiles(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._document = session.part(Document)
        self._document.filed.connect(self._add)

    @property
    def paths(self) -> list[str]:
        return list(stored().value("recent", [], type=list))  # type: ignore[call-overload]

    def fill(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for path in map(Path, self.paths):
            text = f"{path.name}  –  {path.parent.name}".replace("&", "&&")
            menu.addAction(text, partial(self._document.replace_with, path)).setToolTip(plain_tip(str(path)))
        if self.paths:
            menu.addSeparator()
            menu.addAction(tr("Clear this list"), lambda: stored().remove("recent"))
        else:
            menu.addAction(tr("No recent files")).setEnabled(False)

    @Slot(object)
    def _add(self, path: Path) -> None:
        stored().setValue("recent", list(dict.fromkeys([str(path), *self.paths]))[:MOST_RECENT])
