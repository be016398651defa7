"""The menus. Every command of the window is listed here, or by a function that is called here."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from bm_gui.core.options import new_seed
from bm_gui.ui.document.exports import export_commands
from bm_gui.ui.document.model import Document
from bm_gui.ui.document.opening import RecentFiles, open_file
from bm_gui.ui.editing.menu import edit_menu
from bm_gui.ui.editing.new import NewDialog
from bm_gui.ui.figures.dialog import figure_commands
from bm_gui.ui.lessons.menu import lesson_menu
from bm_gui.ui.live.worker import Worker
from bm_gui.ui.toolkit.commands import Command, Menu
from bm_gui.ui.toolkit.i18n import LANGUAGES, tr
from bm_gui.ui.window.gallery import show_gallery
from bm_gui.ui.window.shortcuts import show_shortcuts

if TYPE_CHECKING:
    from bm_gui.ui.window.main_window import MainWindow


def menus(window: MainWindow) -> list[Menu]:
    return [
        _file_menu(window),
        edit_menu(window),
        _run_menu(window),
        _view_menu(window),
        lesson_menu(window),
        Menu(tr("&Help"), [Command("shortcuts", tr("Keyboard shortcuts"), partial(show_shortcuts, window), "F1")]),
    ]


# fmt: off
def _run_menu(window: MainWindow) -> Menu:
    session = window.session

    def sending(method: object, *arguments: object) -> partial[None]:
        return partial(session.send, method, *arguments)  # type: ignore[arg-type]

    def begun() -> bool:
        return session.frame is not None and (session.frame.step > 0 or session.by_phase)

    def unfinished() -> bool:
        return session.frame is None or not session.frame.stop_reason

    return Menu(tr("&Run"), [
        Command("run", tr("Run"), lambda: session.set_running(not session.running), "Space F5", "play",
                tr("Run or pause"), checked=lambda: session.running),
        Command("step", tr("&Step"), session.step, "Right PgDown", "step-forward",
                tr("Update one neuron"), unfinished),
        Command("step_back", tr("Back"), session.step_back, "Left PgUp", "step-backward",
                tr("Go back one step"), begun),
        Command("by_phase", tr("Phase by phase"), lambda: session.set_by_phase(not session.by_phase), "P", "",
                tr("Step reveals an update one phase at a time"), checked=lambda: session.by_phase),
        None,
        Command("next_temperature", tr("Next temperature"), sending(Worker.next_temperature), "Shift+Right",
                "skip-forward", tr("Run on to the next cooling"), unfinished),
        Command("previous_temperature", tr("Previous temperature"), sending(Worker.previous_temperature),
                "Shift+Left", "skip-backward", enabled=begun),
        Command("go_to_best", tr("Go to best"), sending(Worker.go_to_best), "B", "star-outline",
                tr("Go to the step with the lowest energy")),
        Command("choose_step", tr("Go to step…"), partial(window.focus_on, "go_to_step"), "Ctrl+G"),
        None,
        Command("choose_t0", tr("Type T0…"), partial(window.focus_on, "t0"), "Ctrl+T"),
        Command("suggest_temperatures", tr("Suggest temperatures"), sending(Worker.suggest_temperatures),
                icon="thermometer-auto", tip=tr("Set T0 and the final temperature to suit the weights")),
        None,
        Command("reset", tr("Reset"), sending(Worker.reset, {}), "R", "restore",
                tr("Back to step 0 with the same seed")),
        Command("new_seed", tr("New seed"), lambda: session.change(seed=new_seed()), "Shift+R",
                "dice-5-outline", tr("Back to step 0 with other random numbers")),
        Command("clear_earlier", tr("Clear earlier runs"), sending(Worker.clear_earlier), "Ctrl+L", "broom",
                enabled=lambda: bool(session.frame and session.frame.earlier)),
    ])


def _view_menu(window: MainWindow) -> Menu:
    appearance = window.appearance

    def colours(name: str, text: str) -> Command:
        return Command(f"theme_{name}", text, partial(appearance.choose_colours, name),
                       checked=lambda: appearance.colours == name)

    def language(code: str, text: str) -> Command:
        return Command(f"language_{code}", text, partial(appearance.choose_language, code),
                       checked=lambda: appearance.language == code)

    def side_panel(name: str, text: str, key: str, icon: str) -> Command:
        return Command(f"show_{name}", text, partial(window.toggle_panel, name), key, icon,
                       checked=lambda: appearance.presenting and window.arrangement.presented == name)

    return Menu(tr("&View"), [
        Command("present", tr("Present"), lambda: appearance.present(not appearance.presenting), "F11",
                "presentation", tr("Full screen, for a projector"), checked=lambda: appearance.presenting),
        side_panel("step", tr("This step"), "S", "calculator-variant-outline"),
        side_panel("lesson", tr("Lesson"), "L", "school-outline"),
        Command("show_learn", tr("Learn"), partial(window.session.panel_wanted.emit, "learn"), "T", "brain"),
        Command("fit", tr("Fit the network"), window.fit_network, "F", "fit-to-screen-outline"),
        None,
        Command("larger", tr("Larger"), partial(appearance.zoom, 1), "Ctrl++ Ctrl+=", "magnify-plus-outline"),
        Command("smaller", tr("Smaller"), partial(appearance.zoom, -1), "Ctrl+-", "magnify-minus-outline"),
        Command("normal_size", tr("Normal size"), partial(appearance.zoom, 0), "Ctrl+0"),
        None,
        Menu(tr("Theme"), [colours("system", tr("Follow the system")), colours("light", tr("Light")),
                           colours("dark", tr("Dark"))]),
        Menu(tr("Language / 语言"), [language(code, text) for code, text in LANGUAGES.items()]),
    ])
# fmt: on


def _file_menu(window: MainWindow) -> Menu:
    session = window.session
    document = session.part(Document)

    # fmt: off
    return Menu(tr("&File"), [
        Command("new", tr("New…"), lambda: NewDialog(window, session).open(), "Ctrl+N", "file-plus-outline",
                tr("Start an empty, fully linked, random or layered network")),
        Command("open", tr("Open…"), partial(open_file, window, document), "Ctrl+O", "folder-open-outline"),
        Command("open_with", tr("Open with options…"), partial(open_file, window, document, True), "Ctrl+Shift+O",
                tip=tr("Choose a file’s format, whether to maximise, and the number of colours")),
        Menu(tr("Open recent"), [], session.part(RecentFiles).fill),
        Command("examples", tr("Examples"), partial(show_gallery, window, session), "Ctrl+E", "view-grid-outline"),
        None,
        Command("save", tr("Save"), document.save, "Ctrl+S", "content-save-outline",
                tr("Save the network, the settings and the run")),
        Command("save_as", tr("Save as…"), document.save_as, "Ctrl+Shift+S"),
        Menu(tr("Export"), [*export_commands(window, session)]),
        None,
        *figure_commands(window),
        None,
        Command("quit", tr("Quit"), window.close, "Ctrl+Q"),
    ])
    # fmt: on
