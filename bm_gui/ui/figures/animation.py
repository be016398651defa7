"""A run as an animated GIF, recorded from the window while the timeline is played through."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal, Slot
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from bm_gui.core.cooling import ENDLESS
from bm_gui.core.messages import Message, Progress
from bm_gui.files.atomic import replacing
from bm_gui.ui.live.session import Session

FRAMES, FRAME_MILLISECONDS, LAST_FRAME_MILLISECONDS = 100, 100, 2000
MOST_WIDTH = 1280
RECORDING = Message("Recording the run…")


class Animation(QObject):
    _step_wanted = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._pictures: SimpleQueue[QImage] | None = None
        self._subject: Callable[[], QWidget] = QWidget
        self._return_to: int | None = None
        self._waiting = False
        self._step_wanted.connect(self._go_to)
        session.frame_changed.connect(self._take_picture, Qt.ConnectionType.QueuedConnection)
        session.task.changed.connect(self._tidy_up)
        session.problem_changed.connect(self._abandon)

    def record(self, subject: Callable[[], QWidget], path: Path) -> None:
        """The whole run, or an endless one as far as it has gone. `subject` gives the widget to film."""
        session, frame = self._session, self._session.frame
        if frame is None:
            return
        end = frame.span if frame.courses[-1].end < ENDLESS else frame.horizon or frame.span
        steps = sorted({end * index // (FRAMES - 1) for index in range(FRAMES)})
        pictures: SimpleQueue[QImage] = SimpleQueue()

        def film(progress: Progress) -> None:
            images = []
            for index, step in enumerate(steps):
                self._step_wanted.emit(step)
                images.append(_next_picture(pictures, partial(progress, 0.7 * index / len(steps))))
            _write_gif(images, path, lambda fraction: progress(0.7 + 0.3 * fraction))

        session.work_on(RECORDING, film, lambda _: session.confirm(Message("Exported {name}.", name=path.name)))
        self._pictures, self._subject, self._return_to = pictures, subject, frame.step

    @Slot(object)
    def _go_to(self, step: int) -> None:
        if self._pictures is not None:
            self._waiting = True
            self._session.seek(step)

    @Slot()
    def _take_picture(self) -> None:
        if self._waiting and self._pictures is not None and self._session.settled:
            self._waiting = False
            self._pictures.put(self._subject().grab().toImage())

    @Slot()
    def _tidy_up(self) -> None:
        if self._pictures is not None and not self._session.task.busy:
            self._pictures = None
            if self._return_to is not None:
                self._session.seek(self._return_to)

    @Slot()
    def _abandon(self) -> None:
        recording, self._pictures = self._pictures is not None, None
        if recording and self._session.busy_with is RECORDING:
            self._session.task.cancel()


def _next_picture(pictures: SimpleQueue[QImage], check_cancelled: Callable[[], None]) -> QImage:
    while True:
        check_cancelled()
        try:
            picture = pictures.get(timeout=0.05)
        except Empty:
            continue
        if picture.width() > MOST_WIDTH:
            picture = picture.scaledToWidth(MOST_WIDTH, Qt.TransformationMode.SmoothTransformation)
        return picture.convertToFormat(QImage.Format.Format_RGBX8888)


def _write_gif(pictures: list[QImage], path: Path, progress: Progress) -> None:
    from PIL import Image

    size = pictures[0].width(), pictures[0].height()

    def colour_image(picture: QImage) -> Image.Image:
        pixels = np.frombuffer(picture.constBits(), np.uint8).reshape(picture.height(), picture.width(), 4)
        return Image.fromarray(pixels[..., :3]).resize(size)

    # One palette for all frames keeps still areas from flickering, and lets the file store only what changes.
    samples = np.vstack([np.asarray(colour_image(pictures[index])) for index in (0, len(pictures) // 2, -1)])
    colours = Image.fromarray(samples).quantize(255, Image.Quantize.MAXCOVERAGE)
    frames: list[Image.Image] = []
    for picture in pictures:
        progress(len(frames) / len(pictures))
        frames.append(colour_image(picture).quantize(palette=colours, dither=Image.Dither.NONE))
    durations = [FRAME_MILLISECONDS] * (len(frames) - 1) + [LAST_FRAME_MILLISECONDS]
    with replacing(path) as file:
        frames[0].save(file.buffer, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
