"""File > New."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Slot
from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from bm_gui.core.network import Network
from bm_gui.core.settings import Settings
from bm_gui.problems.problem import Problem
from bm_gui.ui.document.model import Document
from bm_gui.ui.editing.mode import EditMode
from bm_gui.ui.live.layout import MOST_IN_GRAPH
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.dialogs import Question
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Choices, count_box, label


def empty() -> Problem:
    return _to_fill_in(Network([[0]]))


def fully_linked(neurons: int) -> Problem:
    return _to_fill_in(Network.untrained(visible=neurons))


def layered(inputs: int, hidden: int, outputs: int) -> Problem:
    return _to_fill_in(Network.untrained(inputs, outputs, hidden=hidden, restricted=True))


def random(neurons: int, density: int) -> Problem:
    """Weights and thresholds are tenths, which are easy to add by hand. `density` is in percent."""
    generator = np.random.default_rng()
    first, second = np.triu_indices(neurons, 1)
    linked = generator.permutation(first.size)[: round(first.size * density / 100)]
    weights = generator.integers(1, 11, linked.size) * generator.choice([-1, 1], linked.size) / 10
    thresholds = generator.integers(-5, 6, neurons) / 10
    return Problem(network=Network.from_links(neurons, first[linked], second[linked], weights, thresholds))


def _to_fill_in(network: Network) -> Problem:
    """There are no weights yet to suggest temperatures, so these suit weights of about 1."""
    stay = max(10, 2 * network.size)
    return Problem(network=network, settings=Settings(t0=2, t_final=0.02, rate=0.85, updates_per_temperature=stay))


class NewDialog(Question):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session, self._form = session, QFormLayout()
        self._kinds: dict[str, tuple[Callable[..., Problem], tuple[str, ...], str]] = {
            "empty": (empty, (), tr("One neuron to start from. Draw the rest on the graph.")),
            "full": (fully_linked, ("neurons",), tr("Every pair is linked with weight 0, to be set or learned.")),
            "random": (random, ("neurons", "density"), tr("Random links, with weights from −1 to 1.")),
            "layered": (
                layered,
                ("inputs", "hidden", "outputs"),
                tr("Each layer is linked to the next with weight 0, to be set or learned."),
            ),
        }
        kinds = {"empty": tr("Empty"), "full": tr("Fully linked"), "random": tr("Random"), "layered": tr("Layered")}
        self._kind = Choices("new_kind", tr("Kind"), tr("The kind of network to start from"), kinds)
        self._form.addRow(tr("Kind"), self._kind)
        self._form.setSpacing(theme().px(8))
        self._fields: dict[str, QSpinBox] = {}
        for name, text, value, most in (
            ("neurons", tr("Neurons"), 6, MOST_IN_GRAPH),
            ("density", tr("Pairs linked, in %"), 50, 100),
            ("inputs", tr("Input neurons"), 2, 1000),
            ("hidden", tr("Hidden neurons"), 3, 1000),
            ("outputs", tr("Output neurons"), 1, 1000),
        ):
            tip = tr("From 1 to {most:,}", most=most)
            self._fields[name] = count_box(f"new_{name}", text, tip, 1, most)
            self._fields[name].setValue(value)
            self._form.addRow(text, self._fields[name])
        self._about = label(look="muted", wrap=True)
        super().__init__(parent, "new", tr("New network"), self._form, self._about)
        self.setMinimumHeight(theme().px(290))
        self._kind.setFocus()
        self.cancellable()
        self.answer("create", tr("Create"), tr("Open the new network"), self._create, primary=True)
        self._kind.currentIndexChanged.connect(self._show_kind)
        self._show_kind()

    @Slot()
    def _show_kind(self) -> None:
        _, fields, about = self._kinds[self._kind.currentData()]
        self._about.setText(about)
        for name, field in self._fields.items():
            self._form.setRowVisible(field, name in fields)

    def _create(self) -> None:
        build, fields, _ = self._kinds[self._kind.currentData()]
        source = partial(build, *(self._fields[name].value() for name in fields))
        self._session.part(Document).replace_with(source, partial(self._session.part(EditMode).switch, True))
