"""The card beside the network: the picture, its legend and its form. It hides for a problem that has no picture."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QFrame, QWidget

from bm_gui.problems.memory import Memory
from bm_gui.ui.live.frame import Frame
from bm_gui.ui.live.panel import Panel
from bm_gui.ui.live.session import Session
from bm_gui.ui.pictures.form import RecipeForm
from bm_gui.ui.pictures.memory_editor import MemoryTools, MemoryView
from bm_gui.ui.pictures.model import PICTURES, PictureModel
from bm_gui.ui.pictures.view import PictureView
from bm_gui.ui.toolkit.i18n import tr
from bm_gui.ui.toolkit.legend import Legend
from bm_gui.ui.toolkit.widgets import column, described, holding, row


class PicturePanel(Panel):
    """The view with its legend, which is what a figure shows."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._model, self._legend = session.part(PictureModel), Legend()
        self.view = (MemoryView if isinstance(session.problem, Memory) else PictureView)(session)
        self.setLayout(column((self.view, 1), self._legend, spacing=0))
        self._model.changed.connect(self.show_problem)

    @Slot()
    def show_problem(self) -> None:
        self._legend.show_entries(self._model.picture.legend() if self._model.picture else [])


class BestSwitch(Panel):
    """Offered when a run has ended in a state worse than its best."""

    def __init__(self, session: Session, view: PictureView) -> None:
        super().__init__(session)
        self._view, text = view, tr("Show the best state")
        tip = tr("The run ended in a state worse than its best. The network always shows the last.")
        self._box = described(QCheckBox(text), "show_best", text, tip)
        self._box.setChecked(view.model.prefers_best)
        self._box.clicked.connect(self._choose)
        self.setLayout(row(None, self._box, None))
        self._box.hide()
        view.model.changed.connect(self.refresh)

    def show_frame(self, frame: Frame) -> None:
        self._box.setVisible(self._view.has_better_state)

    @Slot(bool)
    def _choose(self, best: bool) -> None:
        self._view.model.prefers_best = best
        self._view.update()


class PictureCard(QFrame):
    def __init__(self, session: Session, with_form: bool) -> None:
        super().__init__()
        self._session, self._with_form = session, with_form
        self._built_for: object = None
        self._content: QWidget | None = None
        self.panel: PicturePanel | None = None
        self.setObjectName("picture")
        self.setProperty("card", True)
        self._box = column(margin=4, spacing=0)
        self.setLayout(self._box)
        # The model must hear of a new problem before the widgets do.
        session.part(PictureModel)
        session.problem_changed.connect(self.follow)

    @Slot()
    def follow(self) -> None:
        """Call it once the card has a parent. Widgets stay while the kind of problem does, and so keep the focus."""
        session, problem = self._session, self._session.problem
        parameters = problem.recipe.parameters() if problem.recipe else {}
        if self._built_for == (kind := (type(problem), list(parameters))):
            return
        self._built_for = kind
        if self._content is not None:
            self._content.hide()
            self._content.deleteLater()
        self._content = self.panel = None
        if type(problem) in PICTURES:
            self.panel = PicturePanel(session)
            layout = column((self.panel, 1), spacing=0)
            if self._with_form:
                layout.addWidget(BestSwitch(session, self.panel.view))
                if isinstance(problem, Memory):
                    layout.addWidget(MemoryTools(session))
                if parameters:
                    layout.addWidget(RecipeForm(session, parameters))
            self._content = holding(layout)
            self._box.addWidget(self._content)
        self.setVisible(self.panel is not None)
