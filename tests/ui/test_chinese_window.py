"""Walks the real widgets of the Chinese window, and what they paint, for English."""

import re

import pytest
from PySide6.QtGui import QAction, QPaintDevice, QPaintEngine, QTextDocumentFragment
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QDialog,
    QFileDialog,
    QGraphicsTextItem,
    QGraphicsView,
    QLabel,
    QLineEdit,
    QMenu,
    QTabBar,
    QWidget,
)

from bm_gui.ui.toolkit.i18n import use_language
from tests.ui.driver import spin

# Names, formats, functions and the caps of keys, which Chinese writes in Latin letters too.
KEPT = re.compile(
    r"bm-gui|\.?bm\.json|\.qubo|Gibbs|Metropolis|Hopfield|Adam|Ackley|Onsager|Gset|rudy|Biq Mac|qbsolv|GraphML|Var"
    r"|English|Language|Ctrl|Shift|Space|Esc|PgDown|PgUp|Left|Right|Down|Delete|Insert|final|w[ij]{2}|\*\.\w+"
)
WORD = re.compile(r"[A-Za-z][a-z]{2,}")


@pytest.fixture(autouse=True)
def _back_to_english(qapp):
    yield
    use_language("en")


class TextCatcher(QPaintEngine):
    """Collects the text that is painted, which plots and pictures have in no property."""

    def __init__(self):
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.texts = []

    def drawTextItem(self, point, item):
        self.texts.append(item.text())

    def type(self):
        return QPaintEngine.Type.User

    def ignore(self, *arguments):
        return True

    begin = end = updateState = drawPixmap = drawImage = drawPath = drawPolygon = drawTiledPixmap = ignore
    drawLines = drawRects = drawEllipse = drawPoints = ignore


class Paper(QPaintDevice):
    def __init__(self, widget):
        super().__init__()
        self.engine, self.widget = TextCatcher(), widget

    def paintEngine(self):
        return self.engine

    def metric(self, metric):
        return self.widget.metric(metric)


def painted(widget):
    paper = Paper(widget)
    widget.render(paper)
    return paper.engine.texts


def properties(root):
    for widget in (root, *root.findChildren(QWidget)):
        yield from (widget.toolTip(), widget.accessibleName(), widget.windowTitle())
        if isinstance(widget, QLabel | QAbstractButton):
            yield widget.text()
        elif isinstance(widget, QLineEdit):
            yield widget.placeholderText()
        elif isinstance(widget, QGraphicsView):
            yield from (item.toPlainText() for item in widget.items() if isinstance(item, QGraphicsTextItem))
        elif isinstance(widget, QMenu):
            yield widget.title()
        elif isinstance(widget, QComboBox) and not isinstance(widget.window(), QFileDialog):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
    for action in root.findChildren(QAction):
        if action.associatedObjects():  # pyqtgraph keeps some that are in no menu
            yield from (action.text(), action.toolTip(), action.statusTip())


def english(texts):
    shown = {QTextDocumentFragment.fromHtml(text).toPlainText().strip() for text in set(texts)}
    return {text for text in shown if WORD.search(KEPT.sub("", text))}


def english_in(widget):
    spin(0)
    return english([*properties(widget), *painted(widget)])


def test_the_walk_sees_properties_and_painted_text(show):
    app = show()
    app.trigger("step")
    assert {"&File", "Run or pause", "Energy E"} <= english(properties(app.window))
    assert "updating" in english(painted(app.window))


@pytest.mark.parametrize("example", ["traps", "xor", "bars-and-stripes"])
def test_every_panel_is_chinese(show, example):
    app, found = show(example, language="zh_CN"), set()
    app.click("more_settings")
    app.seek(20)
    workspace = app.window.workspace
    for page in (
        page for tabs in (workspace.network_tabs, workspace.run_tabs, workspace.side_tabs) for page in tabs.pages
    ):
        if example == "traps" or page.name == "learn":
            app.panel(page.name)
            found |= english_in(app.window)
    app.panel("learn")
    for view in range(app["learn_view"].count()):
        app["learn_view"].setCurrentIndex(view)
        app.settle()
        found |= english_in(app.window)
    assert found == set()


@pytest.mark.parametrize("example", ["max-cut", "ising", "memory", "queens", "colouring", "salesman"])
def test_every_picture_is_chinese(show, example):
    app = show(example, language="zh_CN", max_steps=10)
    app.run_to_end()
    assert english_in(app.window) == set()


def test_dialogs_and_errors_are_chinese(show):
    app = show(language="zh_CN")
    app.type("cooling_rate", "7")
    assert any("必须" in label.text() for label in app.window.findChildren(QLabel))
    for action in ("new", "examples", "save_figure", "shortcuts", "open", "save_as", "open_lesson"):
        app.action(action).trigger()
        spin(0)
        (dialog,) = (dialog for dialog in app.window.findChildren(QDialog) if dialog.isVisible())
        # A file dialog also paints the names of files.
        assert (english(properties(dialog)) if isinstance(dialog, QFileDialog) else english_in(dialog)) == set(), action
        dialog.reject()
