from dataclasses import replace

import pytest
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog

from bm_gui.core.messages import Message
from bm_gui.ui.document.model import Document
from bm_gui.ui.learn.model import Learning
from bm_gui.ui.lessons.model import Lessons
from bm_gui.ui.lessons.rich_text import rich_text
from bm_gui.ui.toolkit.i18n import text_of
from tests.files.test_lessons import folder_with
from tests.ui.driver import spin


def plain(html):
    return QTextDocumentFragment.fromHtml(html).toPlainText().replace("\xa0", " ").strip()


def press(app, *keys):
    for key in keys:
        QTest.keySequence(app.window, key)
        app.settle()


def open_folder(app, folder):
    app.trigger("open_lesson")
    dialog = next(dialog for dialog in app.window.findChildren(QFileDialog) if dialog.isVisible())
    dialog.fileSelected.emit(str(folder))
    dialog.close()
    app.settle()


def test_a_lesson_is_taught_from_the_keyboard_in_presentation_mode(show):
    app = show(language="zh_CN")
    app.trigger("present")
    app.window.activateWindow()
    spin(20)
    press(app, "L", "Ctrl+Down", "Ctrl+Down", "]", "[", "G")
    assert app["lesson_title"].text() == "选取、求和、抽样"
    press(app, *["PgDown"] * 5)
    worked = app.window.workspace.run_tabs.panels["wide_step"]
    assert worked.isVisible() and app["lesson_body"].isVisible() and app.frame.step == 1
    assert not app["lesson_answer_text"].isVisible() and "0.40" not in app["lesson_answer_text"].text()
    press(app, "A")
    assert app["lesson_answer_text"].isVisible() and "0.40" in app["lesson_answer_text"].text()
    press(app, "[")
    assert app["lesson_title"].text() == "低温变成开关" and not app["lesson_answer_text"].isVisible()


def test_no_two_commands_share_a_key(show):
    keys = [key.toString() for action in show().window.actions() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_a_key_only_brings_up_a_lesson_that_is_out_of_sight(show):
    app = show("queens")
    app.trigger("lesson_scene")
    assert app["lesson_body"].isVisible() and app.session.problem.title == "N queens"


def test_the_page_and_its_answer_survive_a_change_of_language(show):
    app = show()
    app.trigger("show_lesson")
    app.trigger("next_page", 2)
    app.trigger("lesson_answer")
    app.trigger("language_zh_CN")
    assert app["lesson_title"].text() == "能量" and app["lesson_answer_text"].isVisible()


@pytest.mark.parametrize("edited", [False, True])
def test_the_next_scene_asks_about_the_users_work_but_not_about_a_scenes_own_training(show, edited):
    app = show()
    app.trigger("show_lesson")
    app.session.part(Lessons).go_to(7)
    app.trigger("lesson_scene")
    learning = app.session.part(Learning)
    app.until(lambda: learning.record is not None)
    if edited:
        learning.stop()
        app.session.part(Document).edit(Message("Edit notes"), replace(app.session.problem, notes="Mine"))
    app.trigger("next_page")
    app.trigger("lesson_scene")
    assert (app.window.findChild(QDialog, "unsaved") is not None) == edited
    assert app.session.problem.network.size == (5 if edited else 3)


def test_a_teacher_opens_a_folder_mends_it_and_opens_it_again(show, tmp_path):
    app, folder = show(), folder_with(tmp_path / "mine", scenes="[one]\nsource = 'queens'\nrate = 7")
    open_folder(app, folder)
    assert "scenes.toml, scene [one]: rate must be" in text_of(app.session.notice.message)
    assert app["lesson_choice"].count() == 8
    for step in (5, 9):
        open_folder(app, folder_with(folder, scenes=f"[one]\nsource = 'queens'\nstep = {step}\npanels = ['steps']"))
        assert app.click("lesson_scene_button").step == step
    assert (app["lesson_choice"].count(), app["lesson_choice"].currentText()) == (9, "Mine")
    assert app.session.notice is None and app.window.workspace.run_tabs.page.name == "steps"


def test_a_long_page_scrolls_from_the_keyboard_and_to_its_answer(show, tmp_path):
    app = show()
    open_folder(app, folder_with(tmp_path / "long", "## Long\n" + "A line.\n\n" * 80 + "### Answer\nAt last."))
    spin(20)
    bar = app["lesson_page"].verticalScrollBar()
    app.trigger("lesson_down")
    assert 0 < bar.value() < bar.maximum()
    app.trigger("lesson_answer")
    app.until(lambda: not app["lesson_answer_text"].visibleRegion().isEmpty(), seconds=5)
    assert not app["lesson_scene_button"].isVisible()


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        (r"$\Delta w_{ij} \le -\theta'$", "Δ wij ≤ −θ′"),
        (r"$e^{1/T_0}$ and $\frac{a}{b}$", "e1/T₀ and (a)/(b)"),
        (r"$a<b$ **and** $\unknown$", r"a<b and \unknown"),
        ("From $5 to $6", "From $5 to $6"),
        ("<b>x</b> <img src='a.png'>", "<b>x</b> <img src='a.png'>"),
        ("![a](a.png)[text](b.html)", "text"),
    ],
)
def test_markdown_and_formulas_as_they_are_shown(qapp, markdown, shown):
    html = rich_text(markdown)
    assert plain(html) == shown
    assert "<img" not in html and "href" not in html
