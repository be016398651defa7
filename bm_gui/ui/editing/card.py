"""The small form that opens beside a neuron or a link on the graph."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt, Slot
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QFormLayout, QFrame, QLineEdit, QWidget

from bm_gui.core.messages import InputError
from bm_gui.core.network import ROLES, Network
from bm_gui.problems.edits import weight_between
from bm_gui.ui.document.model import Document
from bm_gui.ui.editing import values
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.keys import ENTER_KEYS
from bm_gui.ui.toolkit.names import role_names
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Choices, Remark, button, column, described, label, row

Selection = tuple[int, ...]
"""Nothing, a neuron, or the two ends of a link."""


class Card(QFrame):
    """A value is taken on Enter, or on leaving its field."""

    def __init__(self, parent: QWidget, document: Document, delete: Callable[[], object]) -> None:
        super().__init__(parent)
        self._view, self._document = parent, document
        self._selection: Selection = ()
        self.setObjectName("edit_card")
        self.setProperty("card", True)
        self.setStyleSheet(f"#edit_card {{ border-color: {theme().accent} }}")
        self.setCursor(Qt.CursorShape.ArrowCursor)
        self.name = described(QLineEdit(), "edit_name", tr("Name"), tr("The neuron’s name"))
        self.threshold = described(QLineEdit(), "edit_threshold", tr("Threshold"), tr("The threshold θ"))
        self.weight = described(QLineEdit(), "edit_weight", tr("Weight"), tr("The weight w, in both directions"))
        self._role = Choices("edit_role", tr("Role"), tr("What the neuron does in learning"), role_names())
        self._heading = label(look="heading")
        self.error = Remark(name="edit_error")
        self._form = form = QFormLayout()
        form.setSpacing(theme().px(4))
        form.setHorizontalSpacing(theme().px(8))
        for text, field in (
            (tr("Name"), self.name),
            (tr("Threshold θ"), self.threshold),
            (tr("Role"), self._role),
            (tr("Weight w"), self.weight),
        ):
            form.addRow(label(text, "muted"), field)
        remove = button("edit_delete", "", tr("Delete"), delete, "trash-can-outline")
        remove.setStyleSheet(f"border-color: transparent; padding: {theme().px(1)}px")
        self.setLayout(column(row((self._heading, 1), remove), form, self.error, margin=8, spacing=4))
        self.setFixedWidth(theme().px(205))
        for field in (self.name, self.threshold, self.weight):
            field.editingFinished.connect(self.commit)
        self._role.activated.connect(self._choose_role)
        document.finishing.connect(self.commit)
        self.hide()

    def describe(self, network: Network, selection: Selection) -> None:
        if selection != self._selection:
            self._selection = selection
            self.error.say()
            for field in (self.name, self.threshold, self.weight):
                field.setModified(False)
        neuron, is_link = selection[0], len(selection) == 2
        heading = " – ".join(map(network.name, selection))
        self._heading.setText(self.fontMetrics().elidedText(heading, Qt.TextElideMode.ElideMiddle, theme().px(145)))
        for widget in (self.name, self.threshold, self._role, self.weight):
            self._form.setRowVisible(widget, (widget is self.weight) == is_link)
        for field, text in (
            (self.name, network.name(neuron)),
            (self.threshold, values.exact_text(network.thresholds[neuron])),
            (self.weight, values.exact_text(weight_between(network, neuron, selection[-1]))),
        ):
            if not field.isModified() and field.text() != text:
                field.setText(text)
        self._role.show_value(ROLES[network.role_codes[neuron]])

    def stand_beside(self, anchor: QPointF, clearance: float) -> None:
        """On the side away from the middle if there is room, where it hides the least of the graph."""
        view = self._view
        self.adjustSize()
        sides = [anchor.x() + clearance, anchor.x() - clearance - self.width()]
        if anchor.x() < view.width() / 2:
            sides.reverse()
        left = next((x for x in sides if 0 <= x <= view.width() - self.width()), sides[1])
        self.move(
            round(max(0, min(left, view.width() - self.width()))),
            round(max(0, min(anchor.y() - self.height() / 2, view.height() - self.height()))),
        )

    def forget(self) -> None:
        """Close, dropping what was typed."""
        self._selection = ()
        if (focus := self.window().focusWidget()) and self.isAncestorOf(focus):
            self._view.setFocus()
        self.hide()

    def refuse(self, error: InputError) -> None:
        self.error.say(error)
        self.adjustSize()
        self.move(self.x(), max(0, min(self.y(), self._view.height() - self.height())))

    @Slot()
    def commit(self) -> bool:
        """Take what was typed. False if that was refused."""
        for field, take in (
            (self.name, values.set_name),
            (self.threshold, values.set_threshold),
            (self.weight, values.set_weight),
        ):
            if self._selection and field.isModified():
                field.setModified(False)
                try:
                    take(self._document, *self._selection, field.text())  # type: ignore[call-arg, arg-type]
                except InputError as error:
                    field.setModified(True)
                    self.refuse(error)
                    return False
        self.error.say()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape or (event.key() in ENTER_KEYS and self.commit()):
            self.forget()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on the card is not one on the graph behind it."""

    @Slot()
    def _choose_role(self) -> None:
        values.set_role(self._document, self._selection[0], self._role.currentData())
