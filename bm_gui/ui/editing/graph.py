"""The network view in edit mode: what the mouse and the keys do there, and what is drawn on top."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QSizeF, Qt, Slot
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from bm_gui.core.messages import InputError, Message
from bm_gui.problems import edits
from bm_gui.ui.document.changes import Change
from bm_gui.ui.document.model import Document
from bm_gui.ui.editing import values
from bm_gui.ui.editing.card import Card, Selection
from bm_gui.ui.editing.mode import EditMode
from bm_gui.ui.live.layout import drawn_as_image
from bm_gui.ui.live.session import Session
from bm_gui.ui.network.graph import MOST_LIT_LINKS, Graph
from bm_gui.ui.network.view import KEY_STEPS, NetworkPanel, NetworkView
from bm_gui.ui.toolkit.i18n import number, tr
from bm_gui.ui.toolkit.keys import DELETE_KEYS, ENTER_KEYS
from bm_gui.ui.toolkit.marks import draw_neuron, draw_tag, outline
from bm_gui.ui.toolkit.painting import CENTRE
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Remark

ROOM_TO_DRAW, FEW = 0.8, 12  # a graph of few neurons fills only this share of the view


class EditableView(NetworkView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._mode, self._document = session.part(EditMode), session.part(Document)
        self.selection: Selection = ()
        self._held: int | None = None
        """The neuron under the pressed button."""
        self._steady = False
        """Whether the camera stays, so that nothing moves under the pointer while drawing."""
        self._size = 0
        self.card = Card(self, self._document, self._delete)
        self._mode.changed.connect(self._start_afresh)

    @property
    def graph(self) -> Graph | None:
        """The drawing, if it is being edited."""
        return self.drawing if self._mode.on and isinstance(self.drawing, Graph) and not self.exporting else None

    @property
    def inspecting(self) -> bool:
        return self.graph is None

    def show_problem(self) -> None:
        network, moved = self.session.problem.network, self.camera.moved
        unlinked = network.size == self._size and len(self.selection) == 2
        if network.size != self._size or (unlinked and edits.weight_between(network, *self.selection) is None):
            self.selection, self._held = (), None
        self._size = network.size
        self.take_drawing()
        if self.graph is not None and self._steady:
            self.camera.moved = moved
        self.place()

    def fit(self) -> None:
        self._steady = False
        super().fit()

    def place(self) -> None:
        if (graph := self.graph) is None:
            super().place()
        else:
            size, points = QSizeF(self.size()), self.camera.to_screen(graph.positions)
            in_view = ((points >= 0) & (points <= size.toTuple())).all()
            if not (self.camera.moved or (self._steady and in_view)):
                graph.fit(self.camera, size)
                self.camera.zoom(ROOM_TO_DRAW if self._size <= FEW else 1, QPointF(self.rect().center()))
                self.camera.moved = False
            self._steady = True
            graph.place(self.camera, size)
        self._show_selection(self.card.isVisible())

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        if (graph := self.graph) is None:
            return
        t, network = theme(), graph.network
        if network.size <= FEW:
            self._draw_thresholds(painter, graph)
        ringed = self.selection
        if self._held is not None and self._dragging and self._pointer is not None:
            target = graph.neuron_at(self._pointer)
            if target in (None, self._held):
                self._draw_move(painter, graph, self._held, self._pointer)
            ringed = (self._held,) if target in (None, self._held) else (self._held, target)
        if len(ringed) == 2:
            start, end = map(graph.centre, ringed)
            along = end - start
            inset = along * min(0.5, (graph.radius + t.px(4)) / (np.hypot(along.x(), along.y()) or 1))
            painter.setPen(t.pen(t.accent, 12, opacity=0.25))
            painter.drawLine(start + inset, end - inset)
        painter.setPen(t.pen(t.accent, 2, dashed=True))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for neuron in ringed:
            painter.drawPath(outline(network.roles[neuron], graph.centre(neuron), graph.radius + t.px(5)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        clipped = self.graph is not None and self.graph.points[:, 1].max() + self.graph.radius > self.height()
        self._steady &= event.size().width() == event.oldSize().width() and not clipped
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.graph is not None and event.button() == Qt.MouseButton.LeftButton:
            self.card.commit()
            self.card.forget()
            self._held = self._neuron_at(event.position())
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is None or self._pressed is None:
            super().mouseMoveEvent(event)
        else:
            self._pointer = event.position()
            self._dragging |= (self._pointer - self._pressed).manhattanLength() >= QApplication.startDragDistance()
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        graph, point, held, dragged = self.graph, event.position(), self._held, self._dragging
        self._held = None
        if graph is None or self._pressed is None:
            super().mouseReleaseEvent(event)
            return
        self._pressed, self._dragging, target = None, False, graph.neuron_at(point)
        if not dragged:
            self._select(self._thing_at(point), with_card=True)
        elif held is not None and target is not None and target != held:
            self._link(held, target)
        elif held is not None:
            inside = QPointF(min(max(point.x(), 1), self.width() - 1), min(max(point.y(), 1), self.height() - 1))
            where = self.camera.from_screen(inside)
            self._change(
                Message("Move neuron"), partial(edits.moved, positions=graph.positions, neuron=held, position=where)
            )
            self._select((held,))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.graph is None:
            super().mouseDoubleClickEvent(event)
        elif thing := self._thing_at(event.position()):
            self._select(thing)
            self._type_into(self.card.name)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._add(event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.graph is not None and len(self.selection) == 1:
            self._chosen = self.selection[0]
        super().contextMenuEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        graph, key = self.graph, Qt.Key(event.key())
        if graph is None:
            super().keyPressEvent(event)
        elif key in KEY_STEPS:
            self._select(((self.selection[0] + KEY_STEPS[key]) % graph.network.size if self.selection else 0,))
        elif key == Qt.Key.Key_Insert:
            self._add(self._emptiest_spot(graph))
        elif not self.selection:
            event.ignore()
        elif key in DELETE_KEYS:
            self._delete()
        elif key in (*ENTER_KEYS, Qt.Key.Key_F2):
            self._type_into(self.card.name)
        elif event.text() and event.text() in "0123456789+-−.,":
            self._type_into(self.card.threshold).insert(event.text())
        elif key == Qt.Key.Key_Escape:
            self._select(())
        else:
            event.ignore()

    @Slot()
    def _start_afresh(self) -> None:
        self._select(())
        self.fit()

    def _thing_at(self, point: QPointF) -> Selection:
        if (neuron := self._neuron_at(point)) is not None:
            return (neuron,)
        link = self.graph.link_at(point) if self.graph else None
        return link[:2] if link else ()

    def _select(self, selection: Selection, with_card: bool = False) -> None:
        self.selection = selection
        self._show_selection(with_card)

    def _show_selection(self, with_card: bool) -> None:
        if (graph := self.graph) and self.selection and with_card:
            self.card.describe(graph.network, self.selection)
            self.card.show()
            anchor = QPointF(*graph.points[list(self.selection)].mean(axis=0))
            self.card.stand_beside(anchor, graph.radius + theme().px(12))
        else:
            self.card.forget()
        self.update()

    def _type_into(self, field: QLineEdit) -> QLineEdit:
        """Put the cursor into this field of a neuron, or into the weight of a link."""
        self._show_selection(True)
        field = self.card.weight if len(self.selection) == 2 else field
        field.setFocus()
        field.selectAll()
        return field

    def _change(self, what: Message, change: Change) -> None:
        # While a large network is rebuilt, the neurons on screen may not be the ones that the change would meet.
        if self._document.busy:
            return
        try:
            self._document.change(what, change)
        except InputError as error:
            self._show_selection(True)
            self.card.refuse(error)

    def _add(self, point: QPointF) -> None:
        assert self.graph is not None
        positions, where = self.graph.positions, self.camera.from_screen(point)
        self._change(Message("Add neuron"), partial(edits.with_neuron, positions=positions, position=where))
        if self._size > len(positions):
            self._select((len(positions),))

    def _link(self, first: int, second: int) -> None:
        if edits.weight_between(self.session.problem.network, first, second) is None:
            self._change(Message("Add link"), partial(edits.with_values, weights={(first, second): 1.0}))
        self._select((first, second))
        self._type_into(self.card.weight)

    def _delete(self) -> None:
        assert self.graph is not None
        self.card.forget()
        if len(self.selection) == 2:
            values.set_weight(self._document, self.selection[0], self.selection[1], "")
        else:
            delete = partial(edits.without_neuron, positions=self.graph.positions, neuron=self.selection[0])
            self._change(Message("Delete neuron"), delete)

    def _emptiest_spot(self, graph: Graph) -> QPointF:
        shares = np.linspace(0.15, 0.85, 9)
        spots = np.array([(x * self.width(), y * self.height()) for y in shares for x in shares])
        gaps = np.linalg.norm(spots[:, np.newaxis] - graph.points, axis=2).min(axis=1)
        return QPointF(*spots[gaps.argmax()])

    def _draw_thresholds(self, painter: QPainter, graph: Graph) -> None:
        """Above each neuron, where that hides no other."""
        t, thresholds, taken = theme(), graph.network.thresholds, graph.points
        reach = (graph.radius + t.px(28), graph.radius + t.px(8))
        for neuron in np.flatnonzero(thresholds).tolist():
            spot = graph.points[neuron] - (0, graph.radius + t.px(15))
            if not (np.abs(taken - spot) < reach).all(axis=1).any():
                draw_tag(painter, QPointF(*spot), f"θ = {number(thresholds[neuron], 3)}", t.muted)
                taken = np.vstack([taken, spot])

    def _draw_move(self, painter: QPainter, graph: Graph, neuron: int, to: QPointF) -> None:
        t = theme()
        painter.setPen(t.pen(t.accent, 1.5, dashed=True, opacity=0.6))
        for other in (neuron, *graph.network.neighbours(neuron)[0][:MOST_LIT_LINKS].tolist()):
            painter.drawLine(graph.centre(other), to)
        painter.setOpacity(0.75)
        draw_neuron(painter, to, graph.radius, graph.network.roles[neuron], False, graph.network.name(neuron))
        painter.setOpacity(1)


class EditablePanel(NetworkPanel):
    """In edit mode, a line above the graph says what the mouse does."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, EditableView(session))
        t = theme()
        self._hint = Remark("", name="edit_hint")
        self._hint.setAlignment(CENTRE)
        self._hint.setStyleSheet(
            f"background: {t.tint(t.accent, 0.1).name()}; padding: {t.px(3)}px; font-size: {t.font(0.92).pixelSize()}px"
        )
        self.parts.insertWidget(0, self._hint)
        session.part(EditMode).changed.connect(self._show_hint)

    def show_problem(self) -> None:
        super().show_problem()
        self._show_hint()

    @Slot()
    def _show_hint(self) -> None:
        if not self.session.part(EditMode).on:
            self._hint.say()
        elif drawn_as_image(self.session.problem):
            self._hint.say(tr("This network is drawn as an image, so it cannot be edited here. See Weights."))
        else:
            self._hint.say(tr("Double-click to add  ·  Drag to move, or onto another neuron to link  ·  Click to edit"))
