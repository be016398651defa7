import itertools
import math
import threading
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox

import bm_gui as bm
from bm_gui.problems.colouring import ColouringRecipe
from bm_gui.problems.ising import IsingRecipe
from bm_gui.problems.max_cut import MaxCutRecipe
from bm_gui.problems.memory import MemoryRecipe
from bm_gui.problems.queens import QueensRecipe
from bm_gui.problems.salesman import SalesmanRecipe
from bm_gui.ui.document.model import Document
from bm_gui.ui.figures.rendering import as_svg
from bm_gui.ui.pictures import colouring
from bm_gui.ui.pictures.model import PICTURES, PictureModel
from bm_gui.ui.pictures.picture import Moment
from bm_gui.ui.toolkit.theme import theme
from tests.ui.driver import spin

EXAMPLES = ["max-cut", "ising", "memory", "queens", "colouring", "salesman"]
LEFT = Qt.MouseButton.LeftButton


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1).copy()


def where(painted, colour):
    return painted == QColor(colour).rgb()


def on_screen(driver):
    spin(0)
    return pixels(driver["picture_view"].grab().toImage())


def drawn(problem, state, size=(402, 402)):
    """The picture's pixels and its summary."""
    picture, state = PICTURES[type(problem)](problem), np.asarray(state, np.uint8)
    moment = Moment(state, problem.network.energy(state), 2.0)
    image = QImage(*size, QImage.Format.Format_RGB32)
    image.fill(QColor(theme().surface))
    with QPainter(image) as painter:
        picture.draw(painter, QRectF(image.rect()), moment)
    return pixels(image), picture.summary(moment).text


def picture_of(driver):
    return driver.session.part(PictureModel).picture


def summary(driver):
    return picture_of(driver).summary(driver["picture_view"].moment()).text


def test_each_picture_fits_follows_the_timeline_and_exports_as_vectors(show):
    driver = show("traps")
    for name in EXAMPLES:
        driver.session.open(bm.load(name))
        driver.settle()
        start = on_screen(driver)
        driver.seek(int(driver.frame.course.end) // 3)
        assert (on_screen(driver) != start).sum() > 200, name
        driver.seek(0)
        assert np.array_equal(on_screen(driver), start), name
        assert driver.window.size().toTuple() == (1024, 768)
        assert driver["picture_view"].height() >= 200
        for kind in (QAbstractButton, QAbstractSpinBox, QComboBox):
            assert all(part.toolTip() and part.accessibleName() for part in driver["picture"].findChildren(kind))
        view, page = driver.window.workspace.figures()["picture"]
        tags = [element.tag.split("}")[1] for element in ET.fromstring(as_svg(view, page.build, view.size())).iter()]
        assert "text" in tags
        assert "image" not in tags


def test_the_card_comes_and_goes_with_the_problem_and_is_presented_without_its_form(show):
    driver = show("traps")
    assert not driver["picture"].isVisible()
    driver.session.open(bm.load("queens"))
    driver.settle()
    spin(0)
    assert driver["picture"].width() >= 300
    driver.trigger("present")
    assert where(on_screen(driver), theme().error).any()
    assert not driver["picture"].findChildren(QAbstractSpinBox)
    driver.session.open(bm.load("traps"))
    assert not driver["picture"].isVisible()


@pytest.mark.usefixtures("qapp")
class TestWhatIsDrawn:
    def test_max_cut_puts_vertices_on_their_sides_and_only_cut_links_cross(self):
        problem = MaxCutRecipe(size=5, density=1).build()
        cut_colour = theme().tint(theme().best, 0.8)
        painted, text = drawn(problem, [1, 1, 0, 0, 0])
        assert text == "Cut 6"
        assert where(painted, theme().on).nonzero()[1].min() > 201
        assert where(painted[:, 190], cut_colour).any()
        painted, text = drawn(problem, [0] * 5)
        assert text == "Cut 0"
        assert not where(painted, cut_colour).any()

    def test_queens_are_marked_exactly_where_they_are_attacked(self):
        problem, queens = QueensRecipe().build(), [(0, 0), (3, 3), (1, 5), (7, 2), (7, 6)]
        board = np.zeros((8, 8))
        board[tuple(zip(*queens, strict=True))] = 1
        pairs = [
            (a, b)
            for a, b in itertools.combinations(queens, 2)
            if a[0] == b[0] or a[1] == b[1] or abs(a[0] - b[0]) == abs(a[1] - b[1])
        ]
        painted, text = drawn(problem, board.ravel())
        assert text == f"Queens 5, attacks {len(pairs)}"
        safe = where(painted[1:-1, 1:-1], theme().on).reshape(8, 50, 8, 50).any(axis=(1, 3))
        assert set(zip(*safe.nonzero(), strict=True)) == set(queens) - set(itertools.chain(*pairs))
        assert where(painted[376, 200:260], theme().error).all()

    def test_colouring_marks_clashes_and_gives_each_colour_its_own_shape(self):
        problem = ColouringRecipe(vertices=3, colours=3, links=((0, 1), (1, 2))).build()
        painted, text = drawn(problem, np.eye(3).ravel())
        assert text == "A proper colouring"
        assert not where(painted, theme().error).any()
        outlines = set()
        for colour in theme().series[:3]:
            rows, columns = where(painted, colour).nonzero()
            top = columns[rows == rows.min() + 2]
            outlines.add(round(4 * np.ptp(top) / np.ptp(columns)))
        assert len(outlines) == 3
        painted, text = drawn(problem, np.eye(3)[[0, 0, 1]].ravel())
        assert text == "Clashes 1"
        assert where(painted, theme().error).sum() > 300
        assert drawn(problem, np.zeros(9))[1] == "Not valid"

    def test_a_broken_tour_is_never_drawn_as_a_tour(self):
        corners = ((0, 0), (30, 0), (30, 40), (0, 40))
        distances = tuple(tuple(math.dist(a, b) for b in corners) for a in corners)
        problem = SalesmanRecipe(cities=4, distances=distances, coordinates=corners).build()
        painted, text = drawn(problem, np.eye(4).ravel())
        assert text == "Length 140"
        assert where(painted, theme().best).any()
        assert not where(painted, theme().error).any()
        painted, text = drawn(problem, np.diag([1, 1, 1, 0]).ravel())
        assert text == "Not a tour"
        assert not where(painted, theme().best).any()
        assert where(painted, theme().error).any()

    def test_the_ising_marker_stands_at_the_magnetisation(self):
        problem, heights = IsingRecipe(size=4).build(), []
        for up in (16, 12, 0):
            painted, text = drawn(problem, np.arange(16) < up)
            heights.append(where(painted, theme().active).nonzero()[0].mean())
        assert text == "m = −1.00, Onsager ±0.91"
        assert (heights[1] - heights[0]) / (heights[2] - heights[0]) == pytest.approx(0.25, abs=0.01)
        assert "Onsager" not in drawn(problem.rebuilt(field=0.5), np.ones(16))[1]

    @pytest.mark.parametrize(
        "recipe",
        [
            MaxCutRecipe(size=2, density=0.001),
            MaxCutRecipe(size=2000, density=0.01),
            IsingRecipe(size=2, antiferromagnetic=True),
            QueensRecipe(size=40),
            ColouringRecipe(vertices=1, colours=1, links=()),
            ColouringRecipe(vertices=1500, colours=40, links=((0, 1), (2, 1400))),
            SalesmanRecipe(cities=3, distances=((0, 0, 0),) * 3),
            SalesmanRecipe(cities=40),
            MemoryRecipe(patterns=(("#.",),) * 500, cue=("..",)),
        ],
        ids=lambda recipe: type(recipe).__name__,
    )
    def test_extreme_problems_are_drawn_in_any_room(self, recipe):
        problem = recipe.build()
        for value, size in itertools.product((0, 1), ((138, 60), (900, 300))):
            painted, _ = drawn(problem, np.full(problem.network.size, value), size)
            assert not where(painted, theme().surface).all()


def test_a_run_that_ends_worse_than_its_best_says_which_state_is_shown(show):
    driver = show("max-cut", cooling="constant", t0=50, max_steps=500)
    view = driver["picture_view"]
    assert view.caption() == "Current state"
    frame, problem = driver.run_to_end(), driver.session.problem
    assert frame.best_energy < frame.energy
    assert (view.caption(), summary(driver)) == ("Best state", f"Cut {problem.objective(frame.best_state):g}")
    best = on_screen(driver)
    driver.click("show_best")
    assert (view.caption(), summary(driver)) == ("Last state", f"Cut {problem.objective(frame.state):g}")
    assert not np.array_equal(on_screen(driver), best)
    driver.trigger("step_back")
    assert view.caption() == "Current state"
    assert not driver["show_best"].isVisible()


def test_the_ising_trail_shows_only_this_run_up_to_this_step(show):
    driver = show(IsingRecipe(size=8).build(), seed=1)
    seen = [driver.frame, *(driver.seek(step) for step in (50_000, 100_000, 150_000))]
    expected = [(frame.temperature, 2 * frame.state.mean() - 1) for frame in seen]
    assert all(any(np.allclose(point, dot) for dot in picture_of(driver).trail()) for point in expected)
    driver.seek(50_000)
    assert picture_of(driver).trail()[:, 0].min() == seen[1].temperature
    driver.trigger("new_seed")
    assert len(picture_of(driver).trail()) == 1


def test_a_colouring_is_laid_out_off_the_gui_thread(show, monkeypatch):
    threads, lay_out = [], colouring.lay_out
    monkeypatch.setattr(colouring, "lay_out", lambda net: threads.append(threading.current_thread()) or lay_out(net))
    driver = show(ColouringRecipe(vertices=6, colours=2, links=tuple((i, (i + 1) % 6) for i in range(6))).build())
    driver.run_to_end()
    assert threads
    assert threading.main_thread() not in threads
    assert summary(driver) == "A proper colouring"
    assert where(on_screen(driver), theme().series[1]).any()


def test_the_form_rebuilds_the_problem_as_an_edit_that_can_be_undone(show):
    driver = show("ising")
    assert driver.type("recipe_size", "20").state.size == 400
    driver.type("recipe_field", "-0,5")
    driver.click("recipe_antiferromagnetic", QPointF(8, driver["recipe_antiferromagnetic"].height() / 2).toPoint())
    assert driver.session.problem.recipe == IsingRecipe(size=20, field=-0.5, antiferromagnetic=True)
    driver.session.part(Document).stack.setIndex(0)
    assert driver.settle().state.size == 48 * 48
    assert (driver["recipe_size"].value(), driver["recipe_antiferromagnetic"].isChecked()) == (48, False)


def test_a_second_change_during_a_rebuild_keeps_the_first(show):
    driver = show("queens")
    driver["recipe_size"].setValue(10)
    driver["recipe_penalty"].setValue(2)
    driver.settle()
    assert driver.session.problem.recipe == QueensRecipe(size=10, penalty=2)


def test_a_cancelled_rebuild_puts_the_form_back(show):
    driver = show("queens")
    driver["recipe_size"].setValue(10)
    driver.session.task.cancel()
    driver.settle()
    assert driver["recipe_size"].value() == driver.session.problem.recipe.size == 8


def test_a_refused_value_is_explained_beside_the_form_and_changes_nothing(show):
    driver = show(ColouringRecipe(vertices=1000).build())
    problem = driver.session.problem
    for text, cause in (("0", "from 1 to 2,000, not 0"), ("2.5", "whole"), ("x", "not a number"), ("2000", "limit")):
        driver.type("recipe_colours", text)
        spin(0)
        assert driver["recipe_error"].isVisible()
        assert cause in driver["recipe_error"].text()
        assert driver["recipe_colours"].value() == 4
        assert driver.session.problem is problem
    assert driver.session.notice is None
    driver.type("recipe_colours", "5")
    assert not driver["recipe_error"].isVisible()


def stroke(driver, first, last):
    """Drag in one move between two pixels of the 10×10 easel, given as row and column."""
    view = driver["picture_view"]
    view.repaint()
    easel = view.places.easel
    start, end = (
        (easel.topLeft() + QPointF(c + 0.5, r + 0.5) * easel.width() / 10).toPoint() for r, c in (first, last)
    )
    QTest.mousePress(view, LEFT, pos=start)
    QTest.mouseMove(view, end)
    QTest.mouseRelease(view, LEFT, pos=end)


def test_a_pattern_drawn_with_the_mouse_is_stored_and_recalled_from_a_noisy_cue(show):
    driver = show("memory")
    driver["add_pattern"].click()
    for row in (2, 3, 8, 9):
        stroke(driver, (row, 0), (row, 9))
    driver.settle()
    stroke(driver, (9, 0), (9, 1))
    driver.settle()
    expected = np.zeros((10, 10), np.uint8)
    expected[[2, 3, 8, 9]], expected[9, :2] = 1, 0
    assert np.array_equal(driver.session.problem.stored[3], expected.ravel())
    assert np.array_equal(driver.click("use_as_cue").state, expected.ravel())
    assert np.count_nonzero(driver.click("add_noise").state != expected.ravel()) == 10
    driver.run_to_end()
    assert summary(driver) == "Recalled pattern 4"


def test_the_cue_is_drawn_on_and_patterns_are_chosen_and_removed(show):
    driver = show("memory")
    stored = driver.session.problem.stored
    assert not driver["remove_pattern"].isEnabled()
    assert not driver.click("clear_image").state.any()
    stroke(driver, (0, 4), (9, 4))
    assert driver.settle().state.nonzero()[0].tolist() == list(range(4, 100, 10))
    driver["picture_view"].repaint()
    driver.click("picture_view", driver["picture_view"].places.shelf[2].center().toPoint())
    assert driver["memory_image"].currentText() == "Pattern 2"
    driver.click("remove_pattern")
    assert np.array_equal(driver.session.problem.stored, stored[[0, 2]])
    driver.click("remove_pattern")
    assert not driver["remove_pattern"].isEnabled()
