"""What a user does with mouse and keyboard. Keys go to whatever has the focus, as real ones do."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit

from bm_gui.ui.document.model import Document
from bm_gui.ui.document.writer import Writer
from tests.ui.driver import spin

LEFT = Qt.MouseButton.LeftButton


def document(ui):
    return ui.session.part(Document)


def settle(ui):
    spin(0)
    ui.until(lambda: not ui.session.part(Writer).saving)
    if not any(dialog.isVisible() for dialog in ui.window.findChildren(QDialog)):
        ui.window.activateWindow()
        ui.until(lambda: QApplication.activeWindow() is ui.window)
    return ui.settle()


def press(ui, *keys):
    for key in keys:
        QTest.keySequence(ui.window.focusWidget() or ui.window, QKeySequence(key))
        settle(ui)


def write(ui, text, enter=True):
    if text.isascii():
        for letter in text:
            QTest.keyClicks(ui.window.focusWidget(), letter)
    else:
        composed = QInputMethodEvent()
        composed.setCommitString(text)
        QApplication.sendEvent(ui.window.focusWidget(), composed)
    if enter:
        press(ui, "Return")


def at(ui, neuron):
    return ui["network_view"].drawing.centre(neuron).toPoint()


def spot(ui, across, down):
    view = ui["network_view"]
    return QPoint(round(across * view.width()), round(down * view.height()))


def double_click(ui, point, widget=None):
    widget = widget or ui["network_view"]
    QTest.mouseClick(widget, LEFT, pos=point)
    QTest.mouseDClick(widget, LEFT, pos=point)
    QTest.mouseRelease(widget, LEFT, pos=point)
    settle(ui)


def drag(ui, start, end):
    view = ui["network_view"]
    QTest.mousePress(view, LEFT, pos=start)
    QTest.mouseMove(view, (start + end) / 2)
    QTest.mouseMove(view, end)
    view.repaint()
    QTest.mouseRelease(view, LEFT, pos=end)
    settle(ui)


def click_cell(ui, row, column, extend=False):
    table = ui["weight_table"]
    modifier = Qt.KeyboardModifier.ShiftModifier if extend else Qt.KeyboardModifier.NoModifier
    QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualRect(table.model().index(row, column)).center())


def paste(ui, text):
    QApplication.clipboard().setText(text)
    press(ui, "Ctrl+V")


def answer(ui, name):
    QTest.mouseClick(ui[name], LEFT)
    spin(5)
    if ui.session.alive:
        settle(ui)


def name_file(ui, path):
    (dialog,) = (dialog for dialog in ui.window.findChildren(QFileDialog) if dialog.isVisible())
    field = dialog.findChild(QLineEdit, "fileNameEdit")
    field.selectAll()
    field.insert(str(path))
    QTest.keyClick(field, Qt.Key.Key_Return)
    spin(5)
    if ui.session.alive:
        settle(ui)


def weights(ui):
    return ui.session.problem.network.weights.toarray().tolist()


def facts(problem):
    """All that an edit can change, to the last bit."""
    network = problem.network
    arrays = (*(part.astype(float) for part in network.links), network.thresholds, problem.positions)
    parts = [None if array is None else array.tobytes() for array in arrays]
    return type(problem), parts, network.offset, network.names, network.roles, problem.title, problem.notes
