"""The Learn panel: the controls of training, above one of its views."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QTabBar, QWidget

from bm_gui.core.messages import InputError
from bm_gui.learning.task import with_role
from bm_gui.ui.learn.drawing import shape_of
from bm_gui.ui.learn.epoch import EpochView
from bm_gui.ui.learn.model import Learning
from bm_gui.ui.learn.patterns import PatternsView
from bm_gui.ui.learn.results import Codes, CurveView, dreams_view, features_view
from bm_gui.ui.learn.slices import options_of
from bm_gui.ui.learn.studies import Studies
from bm_gui.ui.learn.working import WorkingView
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.fields import IntegerField, NumberField
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.painting import RIGHT
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import Choices, Remark, button, column, described, label, row


def method_names() -> dict[str, str]:
    return {"exact": tr("Exact sums"), "sampled": tr("Sampled"), "cd": tr("CD"), "ackley": tr("Ackley 1985")}


class LearnPanel(Panel):
    def __init__(self, session: Session, with_options: bool = True) -> None:
        super().__init__(session)
        self._learning, self._studies = learning, studies = session.part(Learning), session.part(Studies)
        px = theme().px
        self._pages: dict[str, tuple[str, Callable[[Session], QWidget]]] = {
            "patterns": (tr("Patterns"), PatternsView),
            "curve": (tr("Curve"), CurveView),
            "epoch": (tr("Epoch"), EpochView),
            "codes": (tr("Codes"), Codes),
            "features": (tr("Features"), features_view),
            "dreams": (tr("Dreams"), dreams_view),
            "working": (tr("Working phase"), WorkingView),
        }
        self._built: dict[str, QWidget] = {}
        self._offered: list[str] = []
        self._train = button("train", tr("Train"), tr("Train the network, or pause"), self._toggle, "play", True)
        self._train.setMinimumWidth(px(84))
        self._one = button(
            "one_epoch", tr("One epoch"), tr("Train for one epoch, and show its phases"), learning.one_epoch
        )
        self._reset = button(
            "reset_training",
            "",
            tr("Reset the training: every weight and threshold back to 0"),
            learning.reset,
            "restore",
        )
        tip = tr(
            "Where p and p′ come from: exact sums, annealed runs, "
            "contrastive divergence (CD) for restricted machines, or the 1985 protocol"
        )
        self._method = Choices("method", tr("Method"), tip, method_names())
        self._rate = described(
            NumberField(3),
            "learning_rate",
            tr("Learning rate"),
            tr("The learning rate ε: the size of each change of the weights"),
        )
        self._epochs = described(
            IntegerField(tr("auto")), "epochs", tr("Epochs"), tr("How many passes through the patterns Train makes")
        )
        for field in (self._rate, self._epochs):
            field.setFixedWidth(px(58))
            field.refused.connect(self._refuse)
        self._method.activated.connect(self._choose_method)
        self._rate.valueChanged.connect(self._choose_rate)
        self._epochs.entered.connect(self._choose_epochs)
        self._bar = described(QTabBar(), "learn_view", tr("Views of learning"))
        self._bar.setDrawBase(False)
        self._bar.setExpanding(False)
        self._bar.setUsesScrollButtons(False)
        self._bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._bar.currentChanged.connect(self._choose_view)
        self._status = label(look="muted", name="training_status")
        self._error = Remark(name="training_error")
        self._stack = QStackedWidget()
        self._status.setAlignment(RIGHT)
        self._status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        options = (
            label(tr("Method"), "muted"),
            self._method,
            label(tr("Rate ε"), "muted"),
            self._rate,
            label(tr("Epochs"), "muted"),
            self._epochs,
        )
        controls = row(self._train, self._one, self._reset, None, *options, spacing=5)
        self.setLayout(
            column(controls, self._error, row(self._bar, (self._status, 1)), (self._stack, 1), margin=4, spacing=4)
        )
        if not with_options:  # beside a lesson on a projector there is no room for them
            for option in options:
                option.hide()
        self._shown_running = False
        studies.changed.connect(self._follow)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def show_problem(self) -> None:
        network = self.session.problem.network
        image, hidden = shape_of(network) is not None, len(with_role(network, "hidden")) > 0
        wanted = {"codes": hidden and not image, "features": hidden and image, "dreams": image}
        self._offered = [name for name in self._pages if wanted.get(name, True)]
        with QSignalBlocker(self._bar):
            while self._bar.count():
                self._bar.removeTab(0)
            for name in self._offered:
                self._bar.addTab(self._pages[name][0])
        self._follow()

    @Slot()
    def _follow(self) -> None:
        if not (self.isVisible() and self._offered):
            return
        learning, problem = self._learning, self.session.problem
        if learning.view not in self._offered:
            learning.view = "patterns"
        self._studies.keep_up()
        self._show_view(learning.view)
        if learning.running != self._shown_running:
            self._shown_running = learning.running
            self._train.setText(tr("Pause") if learning.running else tr("Train"))
            self._train.setAccessibleName(self._train.text())
            self._train.setIcon(theme().icon("pause" if learning.running else "play", theme().surface))
        plan, network, record = self._studies.plan, learning.network, learning.record
        options = options_of(problem).over(plan.result)
        for control in (self._train, self._one, self._method, self._rate, self._epochs):
            control.setEnabled(problem.patterns is not None)
        self._reset.setEnabled(bool(record or network.weights.data.any() or network.thresholds.any()))
        self._method.show_value(options.method)
        self._rate.show_value(options.learning_rate or 0.0)
        if options.learning_rate is None:
            self._rate.clear()
        self._epochs.show_value(options.epochs)
        self._error.say(learning.error or plan.error)
        if record:
            self._status.setText(tr("Epoch {done:,} of {planned:,}", done=len(record.curve), planned=record.planned))
        else:
            self._status.setText(tr("Starting…") if learning.running else "")

    def _show_view(self, name: str) -> None:
        if name not in self._built:
            self._built[name] = self._pages[name][1](self.session)
            self._stack.addWidget(self._built[name])
        self._stack.setCurrentWidget(self._built[name])
        with QSignalBlocker(self._bar):
            self._bar.setCurrentIndex(self._offered.index(name))

    def _toggle(self) -> None:
        (self._learning.pause if self._learning.running else self._learning.train)()

    def _set(self, **changes: Any) -> None:
        try:
            self._learning.set_options(**changes)
        except InputError as error:
            self._refuse(error)

    @Slot(object)
    def _refuse(self, error: InputError) -> None:
        self._learning.error = error
        self._follow()

    @Slot(int)
    def _choose_view(self, index: int) -> None:
        self._learning.show(self._offered[index])

    @Slot()
    def _choose_method(self) -> None:
        self._set(method=self._method.currentData())

    @Slot(float)
    def _choose_rate(self, rate: float) -> None:
        self._set(learning_rate=rate)

    @Slot(object)
    def _choose_epochs(self, epochs: int | None) -> None:
        self._set(epochs=epochs)
