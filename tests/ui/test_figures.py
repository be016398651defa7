import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtGui import QGuiApplication, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from scipy import ndimage

import bm_gui as bm
from bm_gui.ui.figures.animation import Animation
from bm_gui.ui.figures.dialog import save_figure
from bm_gui.ui.figures.rendering import as_image, figure_size
from tests.ui.driver import spin


def ink(image):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    return (
        np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4)[..., :3].min(axis=2) < 200
    )


def rendered(path):
    renderer = QSvgRenderer(str(path))
    image = QImage(renderer.viewBox().size(), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        renderer.render(painter)
    return image


def unmatched(one, other):
    """The share of one image's ink that has none of the other's within two pixels."""
    return (one & ~ndimage.binary_dilation(other, np.ones((5, 5)))).sum() / one.sum()


@pytest.mark.parametrize("name", ["network", "plot", "exact"])
def test_an_svg_rendered_again_matches_the_view(show, tmp_path, name):
    ui = show(size=(1400, 900))
    ui.seek(200)
    ui.panel(name)
    spin(100)
    view = ui.window.workspace.figures()[name][0]
    size = figure_size(view)
    on_screen = ink(ui.window.grab(QRect(view.mapTo(ui.window, QPoint()), size)).toImage())
    save_figure(ui.window, name, size, tmp_path / "figure.svg")
    ui.settle()
    assert "<image" not in (tmp_path / "figure.svg").read_text()
    again = ink(rendered(tmp_path / "figure.svg"))
    assert unmatched(on_screen, again) < 0.02 and unmatched(again, on_screen) < 0.02


def test_figures_are_on_white_at_the_chosen_size_and_names_stay_text(show, tmp_path):
    ui = show(bm.Network([[0, 1], [1, 0]], names=["<b>x</b>", "=1+1"]))
    ui.trigger("theme_dark")
    for extension in ("png", "svg"):
        save_figure(ui.window, "network", QSize(1600, 900), tmp_path / f"figure.{extension}")
        ui.settle()
    with Image.open(tmp_path / "figure.png") as image:
        assert image.size == (1600, 900) and image.getpixel((2, 2))[:3] == (255, 255, 255)
    assert "&lt;b&gt;x&lt;/b&gt;" in (tmp_path / "figure.svg").read_text()
    ui.trigger("copy_figure")
    assert QGuiApplication.clipboard().image().width() == 1920
    QGuiApplication.clipboard().clear()


def test_a_run_as_a_gif(show, tmp_path):
    ui = show("three-neurons", max_steps=12)
    ui.seek(5)
    ui.session.part(Animation).record(lambda: ui.window.workspace.views, tmp_path / "run.gif")
    ui.settle()
    with Image.open(tmp_path / "run.gif") as gif:
        assert gif.n_frames == 13
    assert ui.frame.step == 5


@pytest.mark.parametrize("name", ["neurons", "steps", "weights", "step", "lesson"])
def test_text_figures_are_the_same_from_the_dark_theme(show, name):
    ui, images = show(), []
    ui.seek(20)
    for colours in ("theme_light", "theme_dark"):
        ui.trigger(colours)
        ui.panel(name)
        view, page = ui.window.workspace.figures()[name]
        image = as_image(view, page.build, view.size())
        images.append(np.frombuffer(image.constBits(), np.uint8).astype(int))
    assert np.count_nonzero(images[0] < 100) > 500 and np.array_equal(*images)
