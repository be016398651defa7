"""Lessons: a folder of Markdown pages, the scenes that they set up, and any documents. Data only."""

import math
import re
import tomllib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from bm_gui.core.comparison import Row, sweep
from bm_gui.core.course import Course
from bm_gui.core.messages import InputError, Message, Progress, no_progress
from bm_gui.core.options import MAX_STEPS
from bm_gui.core.settings import Settings
from bm_gui.core.suggest import checked_clamp
from bm_gui.files.examples import example_files
from bm_gui.files.load import load
from bm_gui.files.text import Source, lines, read_file
from bm_gui.problems.problem import Problem

SCENES = "scenes.toml"
TEXTS = ("lesson", "en", "zh_cn")
MAX_BYTES = 2**20
HEADING = re.compile(r"(#{1,3})\s+(.*\S)")
SCENE_NAME = re.compile(r"\{#([\w-]+)\}$")
PARTS = {
    "try": "to_try", "try it": "to_try", "试一试": "to_try",
    "question": "question", "问题": "question", "想一想": "question",
    "answer": "answer", "答案": "answer",
}  # fmt: skip

PanelName = Literal["network", "weights", "neurons", "plot", "steps", "exact", "compare", "learn", "step"]
Compared = Literal["rate", "t0", "updates_per_temperature", "rule", "order", "cooling"]


class Scene(msgspec.Struct, frozen=True, kw_only=True):
    """A table of `scenes.toml`. Its other keys are settings."""

    source: str
    """An example's name, or a file in the lesson's folder."""
    settings: Settings = Settings()
    speed: Annotated[float, msgspec.Meta(gt=0)] | Literal["flat out"] | None = None
    step: Annotated[int, msgspec.Meta(ge=0, le=MAX_STEPS)] = 0
    by_phase: bool = False
    panels: tuple[PanelName, ...] = ()
    compare: Annotated[dict[Compared, list[int | float | str]], msgspec.Meta(max_length=1)] = {}
    runs: int = 1000
    train: bool = False

    def problem(self, progress: Progress = no_progress) -> Problem:
        problem = load(self.source, progress=progress)
        if self.train and problem.patterns is None:
            raise InputError("There are no patterns to learn.")
        settings = self.settings.over(problem.settings)
        return replace(
            problem,
            settings=settings.replace(clamp=checked_clamp(problem.network, settings)),
            speed=math.inf if isinstance(self.speed, str) else self.speed or problem.speed,
            recording=None if self.settings.given() or self.step else problem.recording,
            reading=None,
        )

    def rows(self, course: Course) -> list[Row]:
        """The comparison that the scene starts, if any."""
        return [row for name, values in self.compare.items() for row in sweep(course, name, values, self.runs)]


@dataclass
class Page:
    """Each part is Markdown."""

    title: str
    scene: str | None = None
    body: str = ""
    to_try: str = ""
    question: str = ""
    answer: str = ""


@dataclass
class Text:
    title: str
    pages: list[Page] = field(default_factory=list)


@dataclass(frozen=True)
class Lesson:
    folder: Path
    texts: dict[str, Text]
    """By the file's name, in lower case and without `.md`."""
    scenes: dict[str, Scene]

    def text(self, language: str) -> Text:
        """The text in this language, or else in the one that there is."""
        return next(self.texts[name] for name in (language.lower(), *TEXTS, *self.texts) if name in self.texts)

    def check(self, progress: Progress = no_progress) -> None:
        """Build every scene, so that a teacher hears of a mistake now and not in class."""
        for name, scene in self.scenes.items():
            with _naming_scene(self.folder, name):
                problem = scene.problem(progress)
                scene.rows(Course.start(problem.network, problem.settings))


def built_in() -> list[Lesson]:
    return read_lessons(Path(str(files("bm_gui.resources") / "lessons")))


def read_lessons(folder: Path) -> list[Lesson]:
    """The lessons in a folder's subfolders, in order of name, or else the folder's own."""
    inner = [part for part in sorted(folder.glob("*/"), key=_natural) if TEXTS & _markdown(part).keys()]
    is_lesson = TEXTS & _markdown(folder).keys() or (folder / SCENES).exists()
    return [_lesson(part) for part in ([folder] if is_lesson or not inner else inner)]


def _natural(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(8), path.name.lower())


def _markdown(folder: Path) -> dict[str, Path]:
    return {path.stem.lower().replace("-", "_"): path for path in sorted(folder.glob("[!.]*.[mM][dD]"))}


def _lesson(folder: Path) -> Lesson:
    found = _markdown(folder)
    paths = {name: path for name, path in found.items() if name in TEXTS} or found
    if not paths:
        raise InputError("{folder} holds no lesson. A lesson is a file named lesson.md.", folder=folder)
    if len(paths) > 1 and not TEXTS & paths.keys():
        raise InputError("{folder} holds several Markdown files. Name the lesson lesson.md.", folder=folder)
    scenes = _scenes(folder) if (folder / SCENES).exists() else {}
    texts = {}
    for name, path in paths.items():
        content = _content(path)
        with _naming(str(path)):
            texts[name] = _text(content, folder.name, scenes)
    return Lesson(folder, texts, scenes)


def _text(content: str, untitled: str, scenes: dict[str, Scene]) -> Text:
    text, part, fenced, preface = Text(untitled), "body", False, ""
    for number, line in enumerate(lines(content.rstrip()), 1):
        fenced ^= line.lstrip().startswith("```")
        heading = None if fenced else HEADING.match(line.lstrip())
        level, title = (len(heading[1]), heading[2]) if heading else (0, "")
        if level == 1 and not text.pages:
            text.title = title
        elif level == 2:
            scene = SCENE_NAME.search(title)
            if scene and scene[1] not in scenes:
                raise InputError("Line {line}: {file} has no scene [{name}].", line=number, file=SCENES, name=scene[1])
            text.pages.append(Page(SCENE_NAME.sub("", title).strip(), scene[1] if scene else None, preface.lstrip()))
            part, preface = "body", ""
        elif not text.pages:
            preface += line + "\n"
        elif level == 3:
            # A misspelt "Answer" must not put the answer on show.
            if not (part := PARTS.get(title.lower().rstrip(":："), "")):
                raise InputError(
                    "Line {line}: a “###” heading must be Try, Question or Answer, not “{title}”.",
                    line=number,
                    title=title,
                )
        else:
            setattr(text.pages[-1], part, getattr(text.pages[-1], part) + line + "\n")
    if not text.pages:
        raise InputError("There are no pages. Start each with a heading such as “## Energy”.")
    return text


def _scenes(folder: Path) -> dict[str, Scene]:
    content, scenes = _content(folder / SCENES), {}
    with _naming(str(folder / SCENES)):
        tables = msgspec.convert(tomllib.loads(content), dict[str, dict[str, Any]])
    for name, table in tables.items():
        with _naming_scene(folder, name):
            scenes[name] = _scene(folder, table)
    return scenes


def _scene(folder: Path, table: dict[str, Any]) -> Scene:
    own = {key: table.pop(key) for key in Scene.__struct_fields__ if key in table and key != "settings"}
    if isinstance(start := table.get("start"), str):
        table["start"] = ["01".find(digit) for digit in start.replace(" ", "")]
    scene = msgspec.structs.replace(msgspec.convert(own, Scene), settings=Settings.from_keywords(**table))
    if scene.source in example_files():
        return scene
    path = folder / scene.source
    if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
        raise InputError("{name!r} is neither an example nor a file in the lesson's folder.", name=scene.source)
    return msgspec.structs.replace(scene, source=str(path.absolute()))


def _content(path: Path) -> str:
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise InputError("{path} is larger than a lesson's limit of 1 MB.", path=path)
    content = read_file(path)
    with _naming(str(path)):
        return Source(content).text


def _naming_scene(folder: Path, name: str) -> AbstractContextManager[None]:
    return _naming(Message("{path}, scene [{name}]", path=folder / SCENES, name=name))


@contextmanager
def _naming(place: Message | str) -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError, RecursionError) as error:
        raise InputError("{place}: {cause}", place=place, cause=error) from None
