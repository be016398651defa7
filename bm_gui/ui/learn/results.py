"""What has been learned: the curve, the hidden neurons' features or codes, and the dreams."""

import numpy as np
from PySide6.QtCore import QPointF, Slot
from PySide6.QtGui import QPainter, QShowEvent
from PySide6.QtWidgets import QWidget

from bm_gui.learning.images import weight_tiles
from bm_gui.learning.task import pattern_neurons, with_role
from bm_gui.ui.learn.drawing import Drawing, draw_states, draw_tiles, picture, shades, shape_of, titled
from bm_gui.ui.learn.model import Learning
from bm_gui.ui.learn.studies import Studies
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import number, text_of, tr
from bm_gui.ui.toolkit.legend import Legend, block_mark
from bm_gui.ui.toolkit.painting import LEFT, draw_text
from bm_gui.ui.toolkit.plots import Plot, plot_pen
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import button, column, described, label, row

MOST_TILES = 144
MOST_REPEATABLE = 36  # pixels; a larger dream should resemble the patterns, and not equal one
MOST_POINTS = 1000
NO_NEURONS = np.empty(0, np.intp)


class CurveView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._learning = session.part(Learning)
        tip = tr("How far the network is from the patterns after each epoch. Lower is better.")
        self._plot = described(Plot(tr("Epoch"), ""), "learning_curve", tr("Learning curve"), tip)
        self._curve = self._plot.curve(plot_pen(theme().exact, 2), smooth=False)
        self._remark = label(
            tr("At each jump, learning had stalled and one hidden neuron started afresh."), "muted", centred=True
        )
        self._plot.getAxis("left").setWidth(theme().px(44))
        self.setLayout(column((self._plot, 1), self._remark, spacing=0))
        session.part(Studies).changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        self._follow()

    @Slot()
    def _follow(self) -> None:
        if not self.isVisible():
            return
        record = self._learning.record
        curve = np.empty(0) if record is None else record.curve
        if record is None or not len(curve):
            title = tr("Press Train, and the learning curve appears here.")
        else:
            title = tr("{what}: {value}", what=record.label, value=number(curve[-1], 3))
        self._plot.setTitle(title, color=theme().text, size=f"{theme().font().pixelSize()}px")
        self._plot.setAccessibleDescription(title)
        self._remark.setVisible(bool(record and record.retried))
        # A single epoch is drawn as a short level line.
        epochs = np.unique(np.linspace(1, len(curve), MOST_POINTS).round()) if len(curve) > 1 else np.zeros(0)
        points = (np.array([0.0, 1.0]), curve[[0, 0]]) if len(curve) == 1 else (epochs, curve[epochs.astype(int) - 1])
        self._curve.setData(*points)
        self._plot.setXRange(0, max(record.planned, 1) if record else 100, padding=0)
        top = curve.max(initial=0) or 1.0
        self._plot.setYRange(-0.02 * top, 1.12 * top, padding=0)
        self._plot.getAxis("left").name(tr("Estimate") if record and not record.exact else "G")


class Features(Drawing):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "features_view", tr("Each hidden neuron’s weights to the pixels"))

    def draw(self, painter: QPainter) -> None:
        t, network = theme(), self.learning.network
        if not (shape := shape_of(network)) or not len(hidden := with_role(network, "hidden")):
            return
        tiles = weight_tiles(network, shape)[:MOST_TILES]
        text = tr("Each hidden neuron’s weights to the pixels")
        if not tiles.any():
            text = tr("Each hidden neuron’s weights to the pixels. They are all 0 until it is trained.")
        elif len(hidden) > len(tiles):
            text = tr("The weights of the first {count} hidden neurons to the pixels", count=len(tiles))
        # A few outliers must not wash out the rest.
        strong = max(float(np.quantile(np.abs(tiles), 0.98)), self.learning.temperature / 2)
        images = [shades((tile / strong).clip(-1, 1), t.positive, t.negative) for tile in tiles]
        draw_tiles(painter, titled(painter, self.area, text), images, list(map(network.name, hidden[: len(tiles)])))


def features_view(session: Session) -> QWidget:
    view, legend = QWidget(), Legend()
    legend.show_entries([(block_mark(theme().positive), "w > 0"), (block_mark(theme().negative), "w < 0")])
    view.setLayout(column((Features(session), 1), legend, spacing=0))
    return view


class Codes(Drawing):
    def __init__(self, session: Session) -> None:
        tip = tr("The likeliest state of the hidden neurons with each pattern clamped")
        super().__init__(session, "codes_view", tr("Codes"), tip)

    def draw(self, painter: QPainter) -> None:
        t, study, patterns = theme(), self.studies.codes, self.session.problem.patterns
        if patterns is None or study.result is None:
            self.say(painter, text_of(study.error or tr("The hidden neurons’ code for each pattern appears here.")))
            return
        network, codes = self.learning.network, study.result
        _, place, counts = np.unique(codes, axis=0, return_inverse=True, return_counts=True)
        text = tr("Patterns: {patterns:,}. Different codes: {codes:,}.", codes=len(counts), patterns=len(patterns))
        self.setAccessibleDescription(text)
        box = titled(painter, self.area, text, t.best if len(counts) == len(patterns) else t.text)
        neurons = np.concatenate([pattern_neurons(network), with_role(network, "hidden")])
        box.adjust(t.px(60), 0, -t.px(60), 0)
        for index, line in enumerate(
            draw_states(painter, box, network, np.hstack([patterns, codes]), neurons, NO_NEURONS)
        ):
            if counts[place.ravel()[index]] > 1 and line.height() >= t.px(12):
                beside = QPointF(line.right() + t.px(8), line.center().y())
                draw_text(painter, beside, tr("shared"), t.muted, t.font(0.85), LEFT)


class Dreams(Drawing):
    def __init__(self, session: Session) -> None:
        super().__init__(session, "dreams_view", tr("What the network makes with nothing clamped"))

    def draw(self, painter: QPainter) -> None:
        network, study, patterns = self.learning.network, self.studies.dreams, self.session.problem.patterns
        if study.result is None or (shape := shape_of(network)) is None:
            self.say(painter, text_of(study.error or tr("Dreaming…")))
            return
        text = tr("What the network makes with nothing clamped")
        if patterns is not None and patterns.shape[1] <= MOST_REPEATABLE:
            known = set(map(bytes, patterns))
            count = sum(bytes(dream) in known for dream in study.result)
            text = tr(
                "Made with nothing clamped. Among the patterns: {count} of {all}", count=count, all=len(study.result)
            )
        draw_tiles(painter, titled(painter, self.area, text), [picture(dream, shape) for dream in study.result])


def dreams_view(session: Session) -> QWidget:
    view, tip = QWidget(), tr("Let the network run free from other random starts")
    again = button("dream_again", tr("Dream again"), tip, session.part(Studies).dream_again, "dice-5-outline")
    view.setLayout(column((Dreams(session), 1), row(None, again, None), spacing=2))
    return view
