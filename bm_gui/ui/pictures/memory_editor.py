"""Drawing the patterns and the cue of an associative memory."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Slot
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QWidget

from bm_gui.core.messages import Message
from bm_gui.core.network import State
from bm_gui.problems.memory import MAX_PATTERNS
from bm_gui.ui.live.session import Session
from bm_gui.ui.pictures.memory import CUE, MemoryPicture, Places
from bm_gui.ui.pictures.model import PictureModel
from bm_gui.ui.pictures.view import PictureView
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Choices, button, row

NOISE_STEP = 0.1


def store(model: PictureModel, picture: MemoryPicture, text: Message, images: State, chosen: int) -> None:
    """Show these images at once, and build the network that holds them."""
    picture.images, picture.chosen = images, chosen
    recipe = picture.problem.recipe.with_patterns(images[1:])
    if not np.array_equal(images[CUE], picture.problem.cue):
        recipe = recipe.with_cue(images[CUE])
    model.rebuild(text, recipe)
    model.changed.emit()


class MemoryView(PictureView):
    """A stroke that starts on a blank pixel draws, and one that starts on a drawn pixel erases."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setMouseTracking(True)
        self.places = Places(QRectF(), {})
        self._stroke: set[int] = set()
        self._ink, self._pointer = 1, QPointF()

    def draw(self, painter: QPainter) -> None:
        # The network of the stroke before may arrive, with a new picture, in the middle of this one.
        self._apply_stroke()
        super().draw(painter)
        if isinstance(self.model.picture, MemoryPicture):
            # An exported figure draws the same picture at another size.
            self.places = self.model.picture.places

    def mousePressEvent(self, event: QMouseEvent) -> None:
        picture, point = self.model.picture, event.position()
        if not isinstance(picture, MemoryPicture) or event.button() != Qt.MouseButton.LeftButton:
            return
        if (pixel := picture.pixel_at(self.places.easel, point)) is not None:
            self._stroke, self._ink, self._pointer = {pixel}, 1 - int(picture.images[picture.chosen, pixel]), point
        picture.chosen = next(
            (image for image, box in self.places.shelf.items() if box.contains(point)), picture.chosen
        )
        self.model.changed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        picture, point = self.model.picture, event.position()
        if not isinstance(picture, MemoryPicture):
            return
        if self._stroke:
            # A quick hand skips pixels between two events.
            path, self._pointer = QLineF(self._pointer, point), point
            pixels = (
                picture.pixel_at(self.places.easel, path.pointAt(share))
                for share in np.linspace(0, 1, int(path.length()) + 2)
            )
            self._stroke.update(pixel for pixel in pixels if pixel is not None)
            self.update()
        if self.places.easel.contains(point):
            self.setCursor(Qt.CursorShape.CrossCursor)
        elif any(box.contains(point) for box in self.places.shelf.values()):
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.unsetCursor()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._stroke and isinstance(picture := self.model.picture, MemoryPicture):
            self._apply_stroke()
            text = Message("Draw on a pattern") if picture.chosen else Message("Draw on the cue")
            store(self.model, picture, text, picture.images, picture.chosen)
        self._stroke = set()

    def _apply_stroke(self) -> None:
        if isinstance(picture := self.model.picture, MemoryPicture):
            picture.images[picture.chosen, list(self._stroke)] = self._ink


class MemoryTools(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._model = session.part(PictureModel)
        self._chosen = Choices("memory_image", tr("Image"), tr("The image to draw on"), {})
        self._chosen.activated.connect(self._choose)
        tools: tuple[tuple[str, str, str, Callable[[MemoryPicture], None]], ...] = (
            ("add_pattern", tr("Add a blank pattern"), "plus", self._add),
            ("remove_pattern", tr("Remove this pattern"), "trash-can-outline", self._remove),
            ("clear_image", tr("Clear this image"), "eraser", self._clear),
            ("use_as_cue", tr("Use this pattern as the cue"), "content-copy", self._use_as_cue),
            ("add_noise", tr("Add noise: flip a tenth of this image's pixels"), "blur", self._add_noise),
        )
        self._buttons = {name: button(name, "", tip, partial(self._use, tool), icon) for name, tip, icon, tool in tools}
        for tool_button in self._buttons.values():
            tool_button.setStyleSheet(f"QPushButton {{ padding: {theme().px(2)}px {theme().px(6)}px }}")
        self.setLayout(row(None, self._chosen, *self._buttons.values(), None, spacing=4))
        self._model.changed.connect(self._follow)
        self._follow()

    @Slot()
    def _follow(self) -> None:
        if not isinstance(picture := self._model.picture, MemoryPicture):
            return
        patterns = len(picture.images) - 1
        self._chosen.clear()
        self._chosen.addItems([tr("Cue"), *(tr("Pattern {number}", number=index + 1) for index in range(patterns))])
        self._chosen.setCurrentIndex(picture.chosen)
        self._buttons["add_pattern"].setEnabled(patterns < MAX_PATTERNS)
        self._buttons["remove_pattern"].setEnabled(picture.chosen != CUE and patterns > 1)
        self._buttons["use_as_cue"].setEnabled(picture.chosen != CUE)

    @Slot(int)
    def _choose(self, image: int) -> None:
        if isinstance(picture := self._model.picture, MemoryPicture):
            picture.chosen = image
            self._model.changed.emit()

    def _use(self, tool: Callable[[MemoryPicture], None]) -> None:
        if isinstance(picture := self._model.picture, MemoryPicture):
            tool(picture)

    def _add(self, picture: MemoryPicture) -> None:
        images = np.pad(picture.images, ((0, 1), (0, 0)))
        store(self._model, picture, Message("Add a pattern"), images, len(images) - 1)

    def _remove(self, picture: MemoryPicture) -> None:
        images = np.delete(picture.images, picture.chosen, axis=0)
        store(self._model, picture, Message("Remove a pattern"), images, min(picture.chosen, len(images) - 1))

    def _clear(self, picture: MemoryPicture) -> None:
        picture.images[picture.chosen] = 0
        store(self._model, picture, Message("Clear an image"), picture.images, picture.chosen)

    def _use_as_cue(self, picture: MemoryPicture) -> None:
        picture.images[CUE] = picture.images[picture.chosen]
        store(self._model, picture, Message("Use a pattern as the cue"), picture.images, CUE)

    def _add_noise(self, picture: MemoryPicture) -> None:
        size = picture.images.shape[1]
        flipped = np.random.default_rng().choice(size, max(1, round(NOISE_STEP * size)), replace=False)
        picture.images[picture.chosen, flipped] ^= 1
        store(self._model, picture, Message("Add noise"), picture.images, picture.chosen)
