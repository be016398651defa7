import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

import bm_gui as bm
from bm_gui.ui.compare.model import CompareModel
from bm_gui.ui.editing import values
from bm_gui.ui.toolkit.theme import theme
from tests.ui.driver import spin
from tests.ui.editing.gestures import document, name_file


@pytest.fixture
def compare(show):
    def compare(source="traps", runs="200", **settings):
        driver = show(source, **settings)
        driver.panel("compare")
        fill_in(driver, "compare_runs", runs)
        return driver, driver.session.part(CompareModel)

    return compare


def fill_in(driver, name, text):
    driver[name].selectAll()
    QTest.keyClicks(driver[name], text)


def click_bar(driver, place):
    return driver.click("compare_histograms", driver["compare_histograms"].slot(place).center().toPoint())


def pick(driver, index):
    menu = next(menu for menu in driver.window.findChildren(QMenu) if menu.isVisible())
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[index]).center())
    driver.settle()


def test_a_sweep_shows_the_runs_that_anneal_gives(compare):
    driver, model = compare()
    assert driver["compare_empty"].isVisible() and not driver["compare_export"].isEnabled()
    driver.type("compare_values", "0,3; 0,95")
    for row, rate in zip(model.rows, (0.3, 0.95), strict=True):
        assert np.array_equal(row.final_energies, bm.anneal("traps", 200, rate=rate).final_energies)
    assert "exact optimum" in driver["compare_legend"].accessibleName()
    view = driver["compare_histograms"]
    slot = view.slot((1, 0))
    assert (
        view.grab().toImage().pixelColor(int(slot.left() + slot.width() / 4), int(slot.bottom()) - 4)
        == theme().series[1]
    )


def test_clicking_a_bar_opens_its_runs_in_turn(compare):
    driver, model = compare()
    driver.click("compare_start")
    view = driver["compare_histograms"]
    place = [place for place in view.places() if place[0] == 1 and len(view.runs_at(place)) > 1][-1]
    for run in view.runs_at(place)[:2]:
        frame = click_bar(driver, place)
        assert (frame.run, frame.stop_reason, frame.course.settings.rate) == (run, "cold", 0.8)
        assert frame.energy == model.rows[1].final_energies[run]
    assert f"Run {run} of λ = 0.8" in driver["compare_hint"].text()
    view.setFocus()
    QTest.keyClick(view, Qt.Key.Key_Right)
    QTest.keyClick(view, Qt.Key.Key_Return)
    assert driver.settle().run != run


def test_an_opened_run_does_not_inherit_a_limit_that_was_lifted(compare):
    problem = bm.load("traps")
    driver, model = compare(replace(problem, settings=problem.settings.replace(max_steps=5)))
    driver.session.change(max_steps=None)
    driver.choose("compare_subject", "current")
    driver.click("compare_start")
    assert click_bar(driver, driver["compare_histograms"].places()[0]).step == model.rows[0].end > 5


def test_rows_are_added_kept_and_removed(compare):
    driver, model = compare()
    driver.choose("compare_subject", "current")
    for t0 in (2, 2, 0.3):
        driver.session.change(t0=t0)
        driver.settle()
        driver.click("compare_start")
    assert [row.course.settings.t0 for row in model.rows] == [2, 0.3]
    driver.window.appearance.changed.emit()
    spin(20)
    view = driver["compare_histograms"]
    assert view.isVisible() and driver["compare_runs"].text() == "200"
    point = view.slot((0, 0)).center().toPoint()
    QApplication.sendEvent(view, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point, view.mapToGlobal(point)))
    pick(driver, 0)
    assert [row.course.settings.t0 for row in model.rows] == [0.3]
    driver.session.open(bm.load("queens"))
    driver.settle()
    assert driver["compare_empty"].isVisible()


def test_a_row_added_while_another_fills_waits_its_turn(compare):
    driver, model = compare()
    driver.choose("compare_subject", "current")
    driver["compare_start"].click()
    model.add(type(model.rows[0])(model.rows[0].course.changed(0, {"rule": "metropolis"}), 70))
    driver.settle()
    assert [int(row.ended.sum()) for row in model.rows] == [200, 70]


def test_cancelling_keeps_what_has_ended(compare):
    driver, model = compare(runs="100000", updates_per_temperature=2000)
    driver["compare_start"].click()
    driver.until(lambda: driver["compare_histograms"].places())
    assert driver["compare_progress"].isVisible()
    driver.click("compare_cancel")
    assert 0 < model.rows[0].ended.sum() < 100_000 and not driver["compare_progress"].isVisible()


@pytest.mark.parametrize(
    ("subject", "values", "runs", "cause"),
    [
        ("rate", "0.5, 2", "10", "between 0 and 1"),
        ("rate", "fast", "10", "not a number"),
        ("rate", " ", "10", "from 1 to 8 values"),
        ("t0", "1", "1e9", "100,000"),
        ("scan", "3", "10", "two different temperatures"),
    ],
)
def test_bad_input_is_explained_and_keeps_the_rows(compare, subject, values, runs, cause):
    driver, model = compare(runs="10")
    driver.click("compare_start")
    rows = model.rows
    driver.choose("compare_subject", subject)
    fill_in(driver, "compare_runs", runs)
    driver.type("compare_values", values)
    assert cause in driver["compare_error"].text() and model.rows is rows


def test_exports(compare, tmp_path):
    def exported():
        name_file(driver, tmp_path / "out")
        assert driver["confirmation"].text() == "Exported out.csv."
        text = (tmp_path / "out.csv").read_text(encoding="utf-8-sig")
        (tmp_path / "out.csv").unlink()
        return list(csv.DictReader(text.splitlines()))

    driver, _ = compare(runs="64")
    driver.choose("compare_subject", "rule")
    driver.click("compare_start")
    tables = []
    for index in range(3):
        driver.click("compare_export")
        pick(driver, index)
        tables.append(exported())
    summary, runs, curves = tables
    finals = bm.anneal("traps", 64, rule="metropolis").final_energies
    assert [float(run["final_energy"]) for run in runs if run["rule"] == "metropolis"] == finals.tolist()
    assert float(summary[1]["chance"]) == np.isclose(finals, bm.exact("traps", 1).ground_energy).mean()
    assert float([point for point in curves if point["row"] == "2"][-1]["mean_energy"]) == pytest.approx(finals.mean())
    driver.choose("compare_subject", "scan")
    driver.type("compare_values", "1 4")
    driver.click("compare_export")
    assert "exact" in driver["scan_legend"].accessibleName()
    assert float(exported()[-1]["exact_energy"]) == pytest.approx(bm.exact("traps", 1).mean_energy)


def test_a_lattice_is_scanned_beside_onsagers_values(compare):
    driver, model = compare(bm.load("ising").rebuilt(size=16), runs="8")
    driver.choose("compare_subject", "scan")
    driver.type("compare_values", "3, 2")
    assert "Onsager" in driver["scan_legend"].accessibleName()
    assert model.onsager.energies[[0, -1]] / 256 == pytest.approx([-0.817310, -1.745565], abs=1e-6)
    assert model.scan.measured()[0].energies[[0, -1]] / 256 == pytest.approx([-0.817310, -1.745565], abs=0.03)


def test_the_panel_follows_choices_made_elsewhere(compare):
    driver, model = compare()
    driver.click("compare_start")
    model.choose(subject="rule", runs="77", by_best=True, plot="mean")
    shown = [driver[name].currentData() for name in ("compare_subject", "compare_judge", "compare_plot")]
    assert shown == ["rule", "best", "mean"] and driver["compare_runs"].text() == "77"


def test_the_state_that_an_edit_carries_over_is_not_where_other_runs_start(compare, tmp_path):
    driver, model = compare()
    last = driver.run_to_end().state
    values.set_threshold(document(driver), 0, "0.25")
    assert np.array_equal(driver.settle().state, last)
    driver.click("compare_start")
    network, row = driver.session.problem.network, model.rows[0]
    from_random = bm.anneal(network, row.runs, **row.course.settings.replace(start=None).given())
    assert np.array_equal(row.final_energies, from_random.final_energies)
    document(driver).save_to(tmp_path / "edited.bm.json")
    driver.until(lambda: document(driver).path)
    reopened = bm.Simulation(tmp_path / "edited.bm.json")
    assert np.array_equal(reopened.state, last) and reopened.as_problem().settings.start is None
    assert driver.trigger("new_seed").course.settings.start is None


def test_a_start_that_the_user_chose_holds_for_every_run(compare):
    driver, model = compare("three-neurons-trap", start=[1, 0, 0])
    driver.seek(20)
    values.set_threshold(document(driver), 0, "0.25")
    driver.settle()
    driver.click("compare_start")
    assert model.rows[0].course.settings.start == driver.trigger("new_seed").state.tobytes() == bytes([1, 0, 0])
