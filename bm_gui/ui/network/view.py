"""The live network: drawing, pan and zoom, and what a click, a key or the pointer does to a neuron."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, Slot
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu

from bm_gui.core.network import ROLES
from bm_gui.ui.debugger.breakpoints import BreakpointModel
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.layout import drawn_as_image, image_shape
from bm_gui.ui.live.panel import Canvas, Panel
from bm_gui.ui.live.session import SUM, Session
from bm_gui.ui.live.worker import READABLE_SPEED, Worker
from bm_gui.ui.network.graph import Graph
from bm_gui.ui.network.hover import link_facts, neuron_facts
from bm_gui.ui.network.image import Image
from bm_gui.ui.network.links import MOST_LINKS
from bm_gui.ui.toolkit.camera import Camera
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.keys import ENTER_KEYS
from bm_gui.ui.toolkit.legend import Entry, Legend, line_mark
from bm_gui.ui.toolkit.marks import halo_mark, lock_mark, neuron_mark
from bm_gui.ui.toolkit.names import role_names
from bm_gui.ui.toolkit.painting import draw_card, draw_text
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import column

KEY_STEPS = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}


class NetworkView(Canvas):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setObjectName("network_view")
        self.setAccessibleName(tr("Network"))
        self.setAccessibleDescription(tr("Up and Down choose a neuron, Enter flips it, and the menu key clamps it."))
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(theme().px(120), theme().px(90))
        self.camera = Camera()
        self.drawing: Graph | Image | None = None
        self._pointer: QPointF | None = None
        self._pressed: QPointF | None = None
        self._dragging = False
        self._chosen: int | None = None
        """The neuron whose card the keyboard has brought up."""
        self._was_running = session.running
        session.state_changed.connect(self._clear_for_the_run)

    @property
    def inspecting(self) -> bool:
        """Whether live values show beside what the pointer is on."""
        return True

    def show_problem(self) -> None:
        self.take_drawing()
        self.place()

    def take_drawing(self) -> None:
        problem, positions, before = self.session.problem, self.session.positions, self.drawing
        if drawn_as_image(problem):
            self.drawing = Image(problem.network, image_shape(problem))
        else:
            self.drawing = None if positions is None else Graph(problem.network, positions)
        self._chosen = None
        if not (isinstance(before, Graph) and before.positions is positions):
            self.camera.moved = False

    @Slot()
    def fit(self) -> None:
        self.camera.moved = False
        self.place()

    def place(self) -> None:
        """Bring the drawing in line with the camera and the widget's size."""
        if self.drawing is not None:
            if not self.camera.moved:
                self.drawing.fit(self.camera, QSizeF(self.size()))
            self.drawing.place(self.camera, QSizeF(self.size()))
        self.update()

    def draw(self, painter: QPainter) -> None:
        session, frame = self.session, self.session.frame
        if self.drawing is None:
            draw_text(painter, QRectF(self.rect()), tr("Laying out the network…"), theme().muted)
            return
        state = np.zeros(self.drawing.network.size, np.uint8) if frame is None else frame.state
        # Links that light up for a sixtieth of a second are only flicker.
        lit = session.phase >= SUM and not (session.running and session.speed > READABLE_SPEED)
        clamp = frame.course.clamp if frame else {}
        self.drawing.draw(painter, state, clamp, session.update, lit, cached=not self.exporting)
        if frame is not None and self.inspecting and not self._dragging:
            self._draw_hover(painter, frame)

    def neuron_menu(self, neuron: int) -> QMenu:
        session, menu = self.session, QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        held = session.frame.course.clamp.get(neuron) if session.frame else None
        breakpoints = session.part(BreakpointModel)
        for text, enabled, chosen in (
            (tr("Flip"), held is None, lambda: session.flip(neuron)),
            (tr("Clamp on"), held != 1, lambda: session.clamp(neuron, 1)),
            (tr("Clamp off"), held != 0, lambda: session.clamp(neuron, 0)),
            (tr("Release"), held is not None, lambda: session.clamp(neuron, None)),
        ):
            menu.addAction(text, chosen).setEnabled(enabled)
        menu.addSeparator()
        watched = breakpoints.chosen.neuron == neuron
        pause = menu.addAction(
            tr("Pause when it flips"),
            lambda: breakpoints.choose(replace(breakpoints.chosen, neuron=None if watched else neuron)),
        )
        pause.setCheckable(True)
        pause.setChecked(watched)
        menu.addAction(tr("Back to its last flip"), lambda: session.send(Worker.back_to_flip, neuron))
        return menu

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.place()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.camera.zoom(1.0015 ** event.angleDelta().y(), event.position())
        self.place()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._chosen = event.position(), None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = point = event.position()
        if self._pressed is not None:
            self._dragging |= (point - self._pressed).manhattanLength() >= QApplication.startDragDistance()
            if self._dragging:
                self.camera.pan(point - self._pressed)
                self._pressed = point
                self.place()
        over = self._neuron_at(point) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        neuron = self._neuron_at(event.position())
        if self._pressed is not None and not self._dragging and neuron is not None:
            self.session.flip(neuron)
        self._pressed, self._dragging = None, False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._neuron_at(event.position()) is None:
            self.fit()
        else:
            self.mousePressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._pointer = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in KEY_STEPS:
            size = self.session.problem.network.size
            self._chosen = 0 if self._chosen is None else (self._chosen + KEY_STEPS[key]) % size
            self.update()
        elif key in ENTER_KEYS and self._chosen is not None:
            self.session.flip(self._chosen)
        elif key == Qt.Key.Key_Escape and self._chosen is not None:
            self._chosen = None
            self.update()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        neuron = self._chosen if by_key else self._neuron_at(QPointF(event.pos()))
        if neuron is None or self.drawing is None:
            event.ignore()
            return
        where: QPoint = self.mapToGlobal(self.drawing.centre(neuron).toPoint()) if by_key else event.globalPos()
        self.neuron_menu(neuron).popup(where)

    @Slot()
    def _clear_for_the_run(self) -> None:
        if self.session.running and not self._was_running:
            self._chosen = None
        self._was_running = self.session.running

    def _neuron_at(self, point: QPointF) -> int | None:
        return self.drawing.neuron_at(point) if self.drawing else None

    def _draw_hover(self, painter: QPainter, frame: Frame) -> None:
        assert self.drawing is not None
        neuron = self._chosen if self.hasFocus() else None
        if neuron is None and self._pointer is not None:
            neuron = self._neuron_at(self._pointer)
        if neuron is not None:
            lines, anchor = neuron_facts(frame, neuron), self.drawing.centre(neuron)
            draw_card(painter, QRectF(self.rect()), anchor, self.drawing.radius, lines)
        elif self._pointer is not None and (link := self.drawing.link_at(self._pointer)):
            draw_card(painter, QRectF(self.rect()), self._pointer, 4, link_facts(frame, *link))


class NetworkPanel(Panel):
    """The view with its legend."""

    def __init__(self, session: Session, view: NetworkView) -> None:
        super().__init__(session)
        self.view, self._legend = view, Legend()
        self._clamped = False
        self.parts = column((self.view, 1), self._legend, spacing=0)
        self.setLayout(self.parts)

    def show_frame(self, frame: Frame) -> None:
        if bool(frame.course.clamp) != self._clamped:
            self._clamped = not self._clamped
            self.show_problem()

    def show_problem(self) -> None:
        t, network, image = theme(), self.session.problem.network, drawn_as_image(self.session.problem)
        roles = [ROLES[code] for code in np.flatnonzero(np.bincount(network.role_codes))]
        shape = "hidden" if image else "visible"
        entries: list[Entry] = [(neuron_mark(shape, True), tr("on")), (neuron_mark(shape), tr("off"))]
        if len(roles) > 1 and not image:
            entries += [(neuron_mark(role), role_names()[role]) for role in roles]
        if self._clamped:
            entries.append((lock_mark, tr("clamped")))
        entries.append((halo_mark, tr("updating")))
        if image:
            entries.append((None, tr("{count:,} neurons, one cell each", count=network.size)))
        else:
            entries += [
                (line_mark(t.pen(t.positive, 2.5)), "w > 0"),
                (line_mark(t.pen(t.negative, 2.5, True)), "w < 0"),
            ]
            if network.link_count > MOST_LINKS:
                entries.append(
                    (None, tr("{drawn:,} of {links:,} links drawn", drawn=MOST_LINKS, links=network.link_count))
                )
        self._legend.show_entries(entries)
