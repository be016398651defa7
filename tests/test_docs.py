"""The examples in the README and the manual run, their links lead somewhere, and a wheel works in another folder."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import bm_gui as bm
from bm_gui.cli import COMMANDS, main

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    return [
        pytest.param(code, id=f"{page.stem}-{index}")
        for page in PAGES
        for index, code in enumerate(re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
    ]


@pytest.mark.parametrize("code", blocks("python"))
def test_python_examples(code, request, monkeypatch, tmp_path, capsys):
    monkeypatch.chdir(request.getfixturevalue("data") / "patterns" if "semeion" in code else tmp_path)
    exec(code, {})
    printed = capsys.readouterr().out
    for promised in re.findall(r"print\(.*\)  # ([-\d\[].*)", code):
        assert promised in printed


@pytest.mark.parametrize("code", blocks("json"))
def test_document_examples(code, tmp_path):
    (tmp_path / "example.bm.json").write_text(code, "utf-8")
    assert bm.load(tmp_path / "example.bm.json").network.size


COMMAND = re.compile(rf"^bm-gui ((?:{'|'.join(COMMANDS)})\b.*)", re.MULTILINE)


@pytest.mark.parametrize("code", [block for block in blocks("sh") if COMMAND.search(block.values[0])])
def test_command_examples(code, request, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    for name in re.findall(r"G\d+\.txt", code):
        shutil.copy(request.getfixturevalue("data") / "maxcut" / name, name)
    for line in COMMAND.findall(code):
        assert main(shlex.split(line, comments=True)) == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_a_wheel_holds_everything_and_finds_its_resources(tmp_path):
    source = tmp_path / "source"
    for part in ("bm_gui", "resources"):
        shutil.copytree(ROOT / part, source / part, ignore=shutil.ignore_patterns("__pycache__"))
    for part in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / part, source)
    expected = {
        str(path.relative_to(source).as_posix()).replace("resources/", "bm_gui/resources/")
        for path in source.glob("*/**/*")
        if path.is_file()
    }
    build = f"from setuptools import build_meta; build_meta.build_wheel({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert expected <= set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    code = "import bm_gui as bm, bm_gui.resources as r; print(r.__file__, bm.load('traps').network.size)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    output = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True)
    assert output.startswith(str(tmp_path / "site")) and output.split()[-1] == "14"
