"""Questions to the user. None runs an event loop of its own: each calls back with the answer."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QToolButton, QWidget

from bm_gui.core.messages import InputError
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.preferences import stored
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Item, Remark, button, column, label, row


class Question(QDialog):
    """Some content above a row of buttons. An answer that raises InputError leaves it open, with the error."""

    def __init__(self, parent: QWidget, name: str, title: str, *content: Item) -> None:
        super().__init__(parent)
        self.setObjectName(name)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(theme().px(420))
        self.error = Remark(name=f"{name}_error")
        self._buttons = row(None)
        heading = label(title, "heading", wrap=True)
        self.setLayout(column(heading, *content, self.error, None, self._buttons, margin=18, spacing=12))

    def answer(self, name: str, text: str, tip: str, chosen: Callable[[], object], primary: bool = False) -> None:
        def choose() -> None:
            try:
                chosen()
            except InputError as error:
                self.error.say(error)
            else:
                self.accept()

        added = button(f"{self.objectName()}_{name}", text, tip, choose, primary=primary)
        added.setAutoDefault(False)
        added.setDefault(primary)
        self._buttons.addWidget(added)
        if primary and self.focusWidget() is None:
            added.setFocus()

    def cancellable(self) -> None:
        self.answer("cancel", tr("Cancel"), tr("Leave everything as it is"), lambda: None)


def choose_file(
    parent: QWidget, title: str, filters: list[str], chosen: Callable[[Path], object], name: str = "", suffix: str = ""
) -> None:
    """A file to open, or with a suggested `name` and its `suffix`, one to write."""
    dialog = _file_dialog(parent, title, chosen)
    dialog.setNameFilters(filters)
    if name:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(name + suffix)
    else:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def choose_folder(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(parent, title, chosen)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def _file_dialog(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> QFileDialog:
    def remember(path: str) -> None:
        stored().setValue("folder", str(Path(path).parent))
        chosen(Path(path))

    dialog = QFileDialog(parent, title, str(stored().value("folder", "")))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(remember)
    # Where the system has no dialog, Qt's own has black arrows in any theme, and two labels that it leaves English.
    dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Folder:"))
    dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("File type:"))
    for name, icon in (("backButton", "arrow-left"), ("forwardButton", "arrow-right"), ("toParentButton", "arrow-up")):
        if arrow := dialog.findChild(QToolButton, name):
            arrow.setIcon(theme().icon(icon))
    return dialog
