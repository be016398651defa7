"""The breakpoints that are set, and the panel that sets them."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit

from bm_gui.core.breakpoints import Breakpoints
from bm_gui.core.messages import InputError
from bm_gui.core.options import rounded
from bm_gui.ui.debugger.exact_model import ExactModel
from bm_gui.ui.document.model import Document
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import Session
from bm_gui.ui.live.worker import Worker
from bm_gui.ui.toolkit.fields import NumberField
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Remark, button, column, described, holding, label, row, scrolling


class BreakpointModel(QObject):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._network = session, session.problem.network
        self.chosen, self.at_ground = Breakpoints(), False
        self._sent = self.chosen
        session.problem_changed.connect(self._follow_network)
        session.part(Document).replaced.connect(self._forget)
        session.part(ExactModel).changed.connect(self._send)

    def choose(self, chosen: Breakpoints, at_ground: bool | None = None) -> None:
        self.chosen, self.at_ground = chosen, self.at_ground if at_ground is None else at_ground
        self._send()

    @Slot()
    def _send(self) -> None:
        ground = self._session.part(ExactModel).ground_energy if self.at_ground else None
        if (breakpoints := replace(self.chosen, ground=ground)) != self._sent:
            self._sent = breakpoints
            self._session.send(Worker.set_breakpoints, breakpoints)
        self.changed.emit()

    @Slot()
    def _follow_network(self) -> None:
        """Breakpoints outlast an edit of weights, so that a repair can be tried against them."""
        before, self._network = self._network, self._session.problem.network
        if self._network.size != before.size:
            self._forget()

    @Slot()
    def _forget(self) -> None:
        self.choose(Breakpoints(), False)


class BreakpointPanel(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._model = session.part(BreakpointModel)
        self._neuron = described(QLineEdit(), "break_neuron_name", tr("Neuron"), tr("The name of the neuron to watch"))
        self._limits = {"energy_below": NumberField(), "temperature_below": NumberField()}
        self._boxes: dict[str, QCheckBox] = {}
        grid = QGridLayout()
        grid.setSpacing(theme().px(8))
        for index, (name, text) in enumerate(
            {
                "neuron": tr("this neuron flips"),
                "uphill": tr("an uphill move is accepted"),
                "new_best": tr("a new best is found"),
                "energy_below": tr("the energy falls below"),
                "temperature_below": tr("the temperature falls below"),
                "ground": tr("the ground state is reached"),
            }.items()
        ):
            self._boxes[name] = described(QCheckBox(text), f"break_{name}", text)
            self._boxes[name].clicked.connect(self._read)
            grid.addWidget(self._boxes[name], index, 0)
            if name in self._limits:
                grid.addWidget(described(self._limits[name], f"break_{name}_value", text), index, 1)
                self._limits[name].valueChanged.connect(self._read)
        grid.addWidget(self._neuron, 0, 1)
        grid.setColumnStretch(0, 1)
        self._neuron.setFixedWidth(theme().px(84))
        self._neuron.editingFinished.connect(self._read)
        self._error = Remark()
        text = tr("Back to this neuron's last flip")
        back = button("back_to_flip", text, tr("Search the run in reverse"), self._go_back, "history")
        heading = label(tr("Pause at the very step when"), "heading")
        content = column(heading, grid, row(back, None), self._error, None, margin=10, spacing=10)
        self.setLayout(column(scrolling(holding(content))))
        self._model.changed.connect(self._show_chosen)
        self._suggested = False

    def show_problem(self) -> None:
        self._neuron.setText(self.session.problem.network.name(0))
        self._suggested = False
        self._show_chosen()

    def show_frame(self, frame: Frame) -> None:
        if not self._suggested:
            self._suggested = True
            self._limits["energy_below"].show_value(rounded(frame.best_energy, 3))
            self._limits["temperature_below"].show_value(rounded(frame.temperature / 2))
            self._show_chosen()

    @Slot()
    def _show_chosen(self) -> None:
        chosen, known = self._model.chosen, self.session.part(ExactModel).landscape is not None
        for name, box in self._boxes.items():
            value = self._model.at_ground if name == "ground" else getattr(chosen, name)
            box.setChecked(value is not None and value is not False)
            if name in self._limits and value is not None:
                self._limits[name].show_value(value)
        if chosen.neuron is not None and chosen.neuron < self.session.problem.network.size:
            self._neuron.setText(self.session.problem.network.name(chosen.neuron))
        self._boxes["ground"].setEnabled(known)

    def _named_neuron(self) -> int | None:
        self._error.say()
        try:
            return self.session.problem.network.index(self._neuron.text().strip())
        except InputError:
            self._error.say(tr("There is no neuron named {name}.", name=self._neuron.text()))
            return None

    @Slot()
    def _read(self) -> None:
        ticked = {name: box.isChecked() for name, box in self._boxes.items()}
        energy, temperature = (field.value() if ticked[name] else None for name, field in self._limits.items())
        neuron = self._named_neuron() if ticked["neuron"] else None
        self._model.choose(
            Breakpoints(neuron, ticked["uphill"], ticked["new_best"], energy, temperature), ticked["ground"]
        )

    def _go_back(self) -> None:
        if (neuron := self._named_neuron()) is not None:
            self.session.send(Worker.back_to_flip, neuron)
