import csv
import errno
import os
import subprocess
import sys
import threading
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLabel, QMenu, QWidget

import bm_gui as bm
from bm_gui.core.messages import Message
from bm_gui.problems import edits
from bm_gui.ui.document import recovery
from bm_gui.ui.document.opening import RecentFiles
from bm_gui.ui.document.writer import Writer
from bm_gui.ui.editing import values
from bm_gui.ui.toolkit.preferences import stored
from tests.networks import TEXTBOOK
from tests.ui.editing.gestures import answer, at, document, name_file, press, settle, weights, write

FIXTURES = Path(__file__).parents[2] / "fixtures"


def edit(ui, weight="5"):
    values.set_weight(document(ui), 0, 1, weight)
    ui.settle()


def opened(ui, source):
    document(ui).replace_with(source)
    return settle(ui)


def asking(ui, name):
    return any(dialog.isVisible() for dialog in ui.window.findChildren(QWidget, name))


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def export(ui, name, path):
    ui.trigger(f"export_{name}")
    name_file(ui, path)
    ui.until(lambda: path.name in ui["notice"].text() + ui["confirmation"].text())
    return path


@pytest.fixture
def path(tmp_path):
    (tmp_path / "work").mkdir()
    bm.save(TEXTBOOK, tmp_path / "work" / "mine.bm.json")
    return tmp_path / "work" / "mine.bm.json"


@pytest.fixture
def ui(show, path):
    """A window with unsaved changes to a file."""
    ui = show(TEXTBOOK)
    opened(ui, path)
    edit(ui)
    return ui


def test_running_and_moving_sliders_is_not_work_to_ask_about(show):
    ui = show("three-neurons")
    ui.type("t0", "7")
    ui.run_to_end()
    assert not ui.window.isWindowModified() and ui.window.close()


def test_the_prompt_can_cancel_save_or_discard(ui, path):
    opened(ui, "queens")
    answer(ui, "unsaved_cancel")
    assert weights(ui)[0][1] == 5 and not ui.window.close()
    answer(ui, "unsaved_cancel")
    opened(ui, "three-neurons-trap")
    answer(ui, "unsaved_save")
    assert bm.load(path).network.weights[0, 1] == 5 and weights(ui)[0][2] == 0.4
    assert document(ui).path is None and not ui.action("undo").isEnabled()
    edit(ui, "6")
    press(ui, "Ctrl+Q")
    answer(ui, "unsaved_discard")
    assert not ui.session.alive and bm.load(path).network.weights[0, 1] == 5


@pytest.mark.parametrize(("call", "number"), [("fsync", errno.ENOSPC), ("open", errno.EACCES)])
def test_a_full_disk_or_a_read_only_folder_keeps_the_file_and_the_work(ui, path, monkeypatch, call, number):
    def fail(*arguments, **keywords):
        raise OSError(number, os.strerror(number))

    old = path.read_bytes()
    with monkeypatch.context() as patch:
        # Modes do not stop root, which tests may run as.
        patch.setattr(os if call == "fsync" else Path, call, fail)
        ui.window.close()
        answer(ui, "unsaved_save")
    assert os.strerror(number) in ui["notice"].text() and ui.window.isVisible() and ui.window.isWindowModified()
    assert path.read_bytes() == old and list(path.parent.iterdir()) == [path] and weights(ui)[0][1] == 5
    press(ui, "Ctrl+S")
    assert not ui["notice"].isVisible() and bm.load(path).network.weights[0, 1] == 5


def test_a_slow_save_survives_what_follows_it(ui, path, monkeypatch):
    disk = threading.Event()
    monkeypatch.setattr(os, "fsync", lambda _: disk.wait())
    ui.action("save").trigger()
    values.set_weight(document(ui), 0, 1, "6")
    ui.until(lambda: ui.session.task.busy)
    ui.action("copy").trigger()
    assert not ui.window.close()
    disk.set()
    ui.until(lambda: asking(ui, "unsaved"))
    assert bm.load(path).network.weights[0, 1] == 5, "the edit after the save is still unsaved"
    answer(ui, "unsaved_cancel")
    ui.action("save").trigger()
    ui.window.close()
    ui.until(lambda: not ui.session.alive)
    assert bm.load(path).network.weights[0, 1] == 6


KILLED_IN_MID_SAVE = """
import os, sys
from pathlib import Path
from PySide6.QtCore import QSettings
import bm_gui as bm
from bm_gui.ui.document import recovery
from bm_gui.ui.editing import values
from bm_gui.ui.document.model import Document
from tests.ui.driver import Driver

QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, sys.argv[1])
recovery.DELAY_MILLISECONDS = 0
ui = Driver(bm.show(sys.argv[2]))
document = ui.session.part(Document)
document.came_from(sys.argv[2])
values.set_weight(document, 0, 1, "5")
ui.until(lambda: list(recovery.folder().glob("*.bm.json")))
os.fsync = lambda _: os._exit(9)
document.save()
ui.until(lambda: False)
"""


def test_a_kill_in_mid_save_leaves_the_old_file_and_the_work_is_recovered(show, path):
    old, home = path.read_bytes(), Path(stored().fileName()).parents[1]
    killed = subprocess.run([sys.executable, "-c", KILLED_IN_MID_SAVE, home, path], cwd=FIXTURES.parents[1])
    assert killed.returncode == 9 and path.read_bytes() == old
    ui = show()
    answer(ui, "recovery_recover")
    assert weights(ui)[0][1] == 5 and ui.window.isWindowModified() and document(ui).path == path
    press(ui, "Ctrl+S")
    assert bm.load(path).network.weights[0, 1] == 5 and not list(recovery.folder().iterdir())


def test_a_running_window_keeps_its_own_copy_until_it_closes(show, monkeypatch):
    monkeypatch.setattr(recovery, "DELAY_MILLISECONDS", 0)
    ui = show(TEXTBOOK)
    edit(ui)
    ui.until(lambda: list(recovery.folder().glob("*.bm.json")))
    other = show(TEXTBOOK)
    assert not asking(other, "recovery")
    assert other.window.close() and list(recovery.folder().glob("*.bm.json"))
    ui.window.close()
    answer(ui, "unsaved_discard")
    assert not list(recovery.folder().iterdir())


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [(lambda text: text[:-30], "damaged"), (lambda text: text.replace('"version": 1', '"version": 2'), "newer")],
)
def test_a_damaged_or_newer_document_is_explained_and_the_work_stays(ui, path, spoil, cause):
    other = path.with_name("other.bm.json")
    other.write_text(spoil(path.read_text()))
    opened(ui, other)
    answer(ui, "unsaved_discard")
    assert cause in ui["notice"].text() and weights(ui)[0][1] == 5
    assert document(ui).modified and document(ui).path == path


def test_the_version_1_document_opens_at_its_step_and_exports_its_run(show, tmp_path):
    ui, source = show(TEXTBOOK), FIXTURES / "version-1.bm.json"
    saved = bm.load(source).recording
    frame = opened(ui, source)
    assert frame.step == saved.step and "".join(map(str, frame.state)) == saved.state
    trace = rows(export(ui, "trace", tmp_path / "trace.csv"))
    assert len(trace) == saved.horizon + 2 and ui.frame.step == saved.step
    simulation = bm.Simulation(source)
    for row in trace[1:]:
        simulation.seek(int(row[0]))
        if all(intervention.step != simulation.step for intervention in saved.interventions):
            assert float(row[8]) == pytest.approx(simulation.energy)


def test_names_stay_text_in_every_view_and_export(show, tmp_path):
    names = ["=1+1", "<b>x</b>", "神经元"]
    ui = show(bm.Network(TEXTBOOK.weights, TEXTBOOK.thresholds, 4, names))
    ui.run_to_end()
    press(ui, "E")
    ui.click("network_view", at(ui, 1))
    assert ui["edit_name"].text() == names[1]
    for tab in ("weights", "neurons", "steps", "exact"):
        ui.panel(tab)
    labels = [label for label in ui.window.findChildren(QLabel) if names[1] in label.text()]
    assert labels and all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    model = ui["weight_table"].model()
    assert [model.headerData(i, Qt.Orientation.Vertical) for i in range(3)] == names
    assert [ui["neuron_table"].model().index(i, 0).data() for i in range(3)] == names
    tip = model.index(0, 1).data(Qt.ItemDataRole.ToolTipRole)
    assert QTextDocumentFragment.fromHtml(tip).toPlainText() == "w(=1+1, <b>x</b>) = -0.5"

    assert list(bm.load(export(ui, "weights", tmp_path / "w.csv")).network.names) == names
    assert "offset of 4" in ui["notice"].text()
    assert np.array_equal(bm.load(export(ui, "qubo", tmp_path / "w.qubo")).network.weights.toarray(), weights(ui))
    assert "names" in ui["notice"].text()
    in_a_spreadsheet = ["'=1+1", *names[1:]]
    best = rows(export(ui, "best", tmp_path / "best.csv"))
    assert best[1:] == [[name, state] for name, state in zip(in_a_spreadsheet, "011", strict=True)]
    assert {row[1] for row in rows(export(ui, "trace", tmp_path / "t.csv"))[2:]} == set(in_a_spreadsheet)


def test_a_file_opens_with_options_and_is_never_saved_over(show, tmp_path):
    ui = show(TEXTBOOK)
    (tmp_path / "q.dat").write_text("2 2\n1 1 3\n1 2 1\n")
    (tmp_path / "g.col").write_text("p edge 3 2\ne 1 2\ne 2 3\n")
    ui.trigger("open_with")
    name_file(ui, tmp_path / "q.dat")
    ui.choose("open_format", "biqmac")
    ui["open_maximise"].click()
    answer(ui, "open_options_open")
    assert ui.session.problem.maximize and ui.session.problem.objective([1, 1]) == 5 and document(ui).path is None
    ui.trigger("open_with")
    name_file(ui, tmp_path / "g.col")
    ui["open_colours"].insert("many")
    answer(ui, "open_options_open")
    assert "not a number" in ui["open_options_error"].text()
    ui["open_colours"].selectAll()
    ui["open_colours"].insert("4")
    answer(ui, "open_options_open")
    assert ui.session.problem.network.size == 12


def test_notes_recent_files_and_geometry_are_kept(show, ui, path):
    press(ui, "N")
    write(ui, "Find the minimum. ", enter=False)
    write(ui, "求最小值", enter=False)
    press(ui, "Ctrl+S")
    ui.window.resize(700, 720)
    size = ui.window.size()
    assert ui.window.close()
    window = bm.show(TEXTBOOK)
    assert window.size().height() == size.height()
    window.close()
    later, menu = show(TEXTBOOK), QMenu()
    later.session.part(RecentFiles).fill(menu)
    menu.actions()[0].trigger()
    settle(later)
    assert later["notes"].isVisible() and later["notes"].toPlainText() == "Find the minimum. 求最小值"


def slow_export(ui, path):
    """An export that goes on until the returned event is set."""
    go_on = threading.Event()

    def write(progress):
        while not go_on.wait(0.002):
            progress(0.5)
        progress(1)
        path.write_text("whole")

    ui.session.part(Writer).export(path, write)
    return go_on


def test_an_export_outlasts_other_work_and_a_close(show, tmp_path):
    ui = show(TEXTBOOK)
    go_on = slow_export(ui, tmp_path / "out.csv")
    opened(ui, "queens")
    assert not ui.window.close()
    go_on.set()
    ui.until(lambda: not ui.session.alive)
    assert (tmp_path / "out.csv").read_text() == "whole"


def test_cancel_stops_an_export_and_the_confirmation_goes_by_itself(show, tmp_path, monkeypatch):
    monkeypatch.setattr("bm_gui.ui.live.session.CONFIRMATION_MILLISECONDS", 200)
    ui = show(TEXTBOOK)
    slow_export(ui, tmp_path / "out.csv")
    ui["work_cancel"].click()
    ui.until(lambda: "stopped" in ui["confirmation"].text())
    ui.until(lambda: not ui["confirmation"].text())
    assert not (tmp_path / "out.csv").exists()


def test_a_slow_edit_can_be_cancelled_and_a_waiting_save_still_happens(show, tmp_path):
    ui, go_on = show(TEXTBOOK), threading.Event()
    document(ui).change(Message("Edit"), lambda problem: go_on.wait() and edits.untrained(problem), slow=True)
    document(ui).save_to(tmp_path / "kept.bm.json")
    assert ui["edit_cancel"].isVisible()
    ui["edit_cancel"].click()
    go_on.set()
    ui.until(lambda: document(ui).path)
    assert bm.load(tmp_path / "kept.bm.json").network.weights[0, 1] == -0.5 and not document(ui).stack.count()


def test_a_document_given_at_the_start_shows_its_notes(show, tmp_path):
    bm.save(replace(bm.load("textbook"), notes="Why does it stick?"), tmp_path / "sent.bm.json")
    assert show(tmp_path / "sent.bm.json")["notes"].isVisible()
