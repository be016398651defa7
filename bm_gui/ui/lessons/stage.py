"""Setting up a lesson's scene in the window."""

from functools import partial

from PySide6.QtCore import QObject, Slot

from bm_gui.core.course import Course
from bm_gui.files.lessons import Scene
from bm_gui.ui.compare.model import CompareModel
from bm_gui.ui.document.model import Document
from bm_gui.ui.learn.model import TRAIN, Learning
from bm_gui.ui.live.session import Session

WIDE_STEP = "wide_step"


class Stage(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._document = session, session.part(Document)
        self._trained_by_scene = False
        self._document.replaced.connect(self._forget)

    def set_up(self, scene: Scene) -> None:
        document = self._document
        if self._trained_by_scene:
            self._session.part(Learning).stop()
            # What a scene has learned by itself is not the user's work, so the class is spared a question about it.
            if document.path is None and document.stack.count() == 1 and document.message_at(0) is TRAIN:
                document.undo()
        document.replace_with(scene.problem, partial(self._arrange, scene))

    def _arrange(self, scene: Scene) -> None:
        session = self._session
        session.set_by_phase(scene.by_phase)
        if scene.step:
            session.seek(scene.step)
        for name in ("network", "plot", *scene.panels):
            session.panel_wanted.emit(WIDE_STEP if name == "step" else name)
        if scene.compare:
            _compare(session, scene)
        if scene.train:
            session.panel_wanted.emit("learn")
            session.part(Learning).train()
            self._trained_by_scene = True

    @Slot()
    def _forget(self) -> None:
        self._trained_by_scene = False


def _compare(session: Session, scene: Scene) -> None:
    ((subject, values),) = scene.compare.items()
    model, problem = session.part(CompareModel), session.problem
    model.typed[subject] = ", ".join(map(str, values))
    model.choose(subject=subject, runs=f"{scene.runs:,}", by_best=False, plot="value")
    session.panel_wanted.emit("compare")
    model.compare(scene.rows(Course.start(problem.network, problem.settings)))
