import math
import re
from pathlib import Path

import pytest

import bm_gui as bm
from bm_gui.files.lessons import read_lessons

PAGE = "# Mine\n\n## First {#one}\nText.\n### Question\nWhy?\n### Answer\nBecause.\n"
SCENE = '[one]\nsource = "three-neurons"\n'


def folder_with(folder, text=PAGE, scenes=SCENE, name="lesson.md", encoding="utf-8"):
    folder.mkdir(exist_ok=True)
    (folder / name).write_bytes(text.encode(encoding))
    (folder / "scenes.toml").write_bytes(scenes.encode(encoding))
    return folder


def test_the_manuals_lesson_works(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "lessons.md").read_text(encoding="utf-8")
    text, scenes = (re.search(rf"```{kind}\n(.*?)```", manual, re.DOTALL)[1] for kind in ("markdown", "toml"))
    (lesson,) = read_lessons(folder_with(tmp_path, text, scenes))
    lesson.check()
    (page,) = lesson.text("zh_CN").pages
    problem = lesson.scenes[page.scene].problem()
    assert f"{bm.exact(problem, problem.settings.t0).probabilities[0b011]:.2f}" in page.to_try


@pytest.mark.parametrize(
    ("name", "encoding"), [("Lesson.MD", "utf-8-sig"), ("第一课.md", "gbk"), ("zh-CN.md", "utf-16")]
)
def test_a_lesson_as_people_save_it(tmp_path, name, encoding):
    text = "# 我的课程\n\n## 能量与温度 {#one}\n正文内容\n### 问题：\n为什么？\n###  ANSWER\n因为如此。\n"
    (lesson,) = read_lessons(folder_with(tmp_path, text.replace("\n", "\r\n"), SCENE, name, encoding))
    (page,) = lesson.text("en").pages
    assert lesson.text("en").title == "我的课程"
    assert (page.title, page.scene, page.body, page.answer) == ("能量与温度", "one", "正文内容\n", "因为如此。\n")


def test_a_folder_of_lessons_is_in_order_of_number(tmp_path):
    for name in ("10 last", "2 first"):
        folder_with(tmp_path / name, "## Page")
    (tmp_path / "README.md").write_text("About the course")
    assert [lesson.text("en").title for lesson in read_lessons(tmp_path)] == ["2 first", "10 last"]


def test_a_scene_opens_a_document_of_its_folder_with_its_own_settings(tmp_path):
    bm.save("traps", tmp_path / "mine.bm.json")
    scenes = '[one]\nsource = "mine.bm.json"\nt0 = 3\nclamp = { h1 = 1 }\nspeed = "flat out"'
    problem = read_lessons(folder_with(tmp_path, scenes=scenes))[0].scenes["one"].problem()
    settings = problem.settings
    assert (settings.t0, settings.rate, settings.clamp, problem.speed) == (3, 0.9, {10: 1}, math.inf)


@pytest.mark.parametrize(
    ("text", "scenes", "message"),
    [
        ("Only text", SCENE, r"lesson\.md: There are no pages"),
        ("", SCENE, r"lesson\.md is empty"),
        pytest.param("x" * 2**21, SCENE, r"lesson\.md is larger", id="large"),
        ("\n## Page {#two}", SCENE, r"lesson\.md: Line 2: scenes\.toml has no scene \[two\]"),
        ("## Page\n### Anser", SCENE, r"lesson\.md: Line 2: .*Anser"),
        (PAGE, "[one\n", r"scenes\.toml: .*line 1"),
        (PAGE, "[one]\nt0 = 1", r"scenes\.toml, scene \[one\]: .*source"),
        (PAGE, SCENE + "temprature = 1", r"scene \[one\]: There is no setting 'temprature'"),
        (PAGE, SCENE + "rate = 2", r"scene \[one\]: rate must be"),
        (PAGE, SCENE + "speed = 0", r"scene \[one\]: .*speed"),
        (PAGE, SCENE + 'start = "01"', r"scene \[one\]: 3 neurons need"),
        (PAGE, SCENE + 'start = "012"', r"scene \[one\]: start must"),
        (PAGE, SCENE + "clamp = { x9 = 1 }", r"scene \[one\]: There is no neuron 'x9'"),
        (PAGE, SCENE + 'panels = ["graph"]', r"scene \[one\]: .*'graph'"),
        (PAGE, SCENE + "compare = { rate = [7] }", r"scene \[one\]: rate must be"),
        (PAGE, SCENE + "train = true", r"scene \[one\]: There are no patterns"),
        (PAGE, '[one]\nsource = "gone.bm.json"', r"scene \[one\]: 'gone\.bm\.json' is neither"),
        (PAGE, '[one]\nsource = "../outside.bm.json"', r"scene \[one\]: .* is neither"),
    ],
)
def test_a_broken_lesson_names_the_file_and_the_cause(tmp_path, text, scenes, message):
    bm.save("traps", tmp_path / "outside.bm.json")
    with pytest.raises(ValueError, match=message):
        read_lessons(folder_with(tmp_path / "lesson", text, scenes))[0].check()


def test_a_folder_without_a_lesson_says_so(tmp_path):
    with pytest.raises(ValueError, match="holds no lesson"):
        read_lessons(tmp_path)
