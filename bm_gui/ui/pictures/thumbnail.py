"""A problem in small, drawn by the code of its picture or of the network view."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from bm_gui.core.course import Course
from bm_gui.core.network import State
from bm_gui.problems.constrained import Constrained
from bm_gui.problems.problem import Problem
from bm_gui.ui.live.layout import image_shape, positions_for
from bm_gui.ui.network.graph import Graph
from bm_gui.ui.network.image import Image
from bm_gui.ui.pictures.model import PICTURES
from bm_gui.ui.pictures.picture import Moment
from bm_gui.ui.toolkit.camera import Camera

MOST_FLIPS = 100


class Thumbnail:
    """Making one takes a moment, and may be done on any thread."""

    def __init__(self, problem: Problem) -> None:
        self._problem, kind = problem, PICTURES.get(type(problem))
        self._picture = None if kind is None else kind(problem)
        self._positions = positions_for(problem) if kind is None else None
        state = _telling_state(problem)
        temperature = Course.start(problem.network, problem.settings).temperature(0)
        self._moment = Moment(state, problem.network.energy(state), temperature)

    def draw(self, painter: QPainter, box: QRectF) -> None:
        if self._picture is not None:
            self._picture.draw_thumbnail(painter, box, self._moment)
            return
        network, positions, camera = self._problem.network, self._positions, Camera()
        drawing = Image(network, image_shape(self._problem)) if positions is None else Graph(network, positions)
        drawing.fit(camera, box.size())
        drawing.place(camera, box.size())
        painter.translate(box.topLeft())
        drawing.draw(painter, self._moment.state, {}, None, lit=False, cached=False)
        painter.translate(-box.topLeft())


def _telling_state(problem: Problem) -> State:
    """A good state, found without the engine, which may not be compiled yet."""
    network, start = problem.network, problem.settings.start
    state = np.random.default_rng(0).integers(2, size=network.size, dtype=np.uint8)
    if isinstance(start, bytes):
        state = np.frombuffer(start, np.uint8).copy()
    if isinstance(problem, Constrained):
        return problem.valid_state(np.zeros_like(state))
    for _ in range(MOST_FLIPS):
        gains = network.net_inputs(state) * (1 - 2.0 * state)
        if gains.max() <= 0:
            break
        state[gains.argmax()] ^= 1
    return state
