"""File > Export: everything comes from the model, at full precision."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from bm_gui.core.messages import Message, Progress
from bm_gui.core.network import Network
from bm_gui.core.recording import Recording
from bm_gui.files.export import write_qubo, write_state, write_weights
from bm_gui.ui.document.model import Document
from bm_gui.ui.document.writer import Writer
from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.commands import Command
from bm_gui.ui.toolkit.dialogs import choose_file
from bm_gui.ui.toolkit.i18n import tr


def _write_trace(path: Path, network: Network, recording: Recording, progress: Progress) -> Message | None:
    from bm_gui.files.trace import write_trace  # it brings numba, which the window starts without

    return write_trace(path, network, recording, progress)


def export_commands(window: QWidget, session: Session) -> list[Command]:
    export = session.part(Writer).export

    def weights(write: Callable[[Path, Network, Progress], Message | None], path: Path) -> None:
        export(path, partial(write, path, session.problem.network))

    def trace(path: Path) -> None:
        session.ask(
            lambda run: (run.network, run.recording()), lambda got: export(path, partial(_write_trace, path, *got))
        )

    def best_state(path: Path) -> None:
        session.ask(
            lambda run: (run.network, run.best_state), lambda got: export(path, lambda _: write_state(path, *got))
        )

    def command(name: str, text: str, suffix: str, chosen: Callable[[Path], None]) -> Command:
        def choose() -> None:
            document = session.part(Document)
            document.finishing.emit()
            kind = tr("QUBO, qbsolv") if suffix == ".qubo" else "CSV"
            stem = document.file_stem if suffix == ".qubo" else f"{document.file_stem}-{name}"
            choose_file(window, tr("Export"), [f"{kind} (*{suffix})"], chosen, stem, suffix)

        return Command(f"export_{name}", text, choose)

    return [
        command("weights", tr("Weights as CSV…"), ".csv", partial(weights, write_weights)),
        command("qubo", tr("Weights as .qubo…"), ".qubo", partial(weights, write_qubo)),
        command("trace", tr("Trace as CSV…"), ".csv", trace),
        command("best", tr("Best state as CSV…"), ".csv", best_state),
    ]
