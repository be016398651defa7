"""Finds the text to translate. `python -m tests.translations.catalogue` brings the catalogue up to date with it."""

import ast
import json
from pathlib import Path
from string import Formatter

from babel.messages.catalog import Catalog
from babel.messages.pofile import read_po, write_po

from bm_gui.files.examples import examples

ROOT = Path(__file__).parents[2]
CATALOGUE = ROOT / "resources" / "translations" / "zh_CN.po"
MARKERS = {"tr", "Message", "InputError"}
HEADER = r"""# Simplified Chinese for bm-gui. The translations are model-written.
# After a change to the source, run: python -m tests.translations.catalogue
msgid ""
msgstr ""
"Language: zh_CN\n"
"Content-Type: text/plain; charset=utf-8\n"

"""


def templates_in(source):
    """The first argument of each call of a marker, as a node. The body of `tr` itself passes its template on."""
    pending = [ast.parse(source)]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", "")) in MARKERS:
            yield node.args[0]
        if not (isinstance(node, ast.FunctionDef) and node.name in MARKERS):
            pending.extend(reversed(list(ast.iter_child_nodes(node))))


def templates():
    for path in sorted((ROOT / "bm_gui").rglob("*.py")):
        for node in templates_in(path.read_text(encoding="utf-8")):
            yield path.relative_to(ROOT).as_posix(), node


def wanted():
    """Each text to translate, with the first file that has it."""
    found = {}
    for path, node in templates():
        if isinstance(node, ast.Constant):
            found.setdefault(node.value, path)
    for example in examples():
        for text in (example.title, example.description):
            found.setdefault(text, "resources/examples")
    return found


def translations():
    """As the window reads them."""
    with CATALOGUE.open("rb") as file:
        return {entry.id: entry.string for entry in read_po(file) if entry.id}


def placeholders(template):
    return sorted((name, spec, how or "") for _, name, spec, how in Formatter().parse(template) if name is not None)


def update(known):
    """Write an entry for each wanted text, with an empty translation where none is known, and drop the others."""
    catalogue = Catalog()
    for text, path in wanted().items():
        catalogue.add(text, known.get(text, ""), locations=[(path, None)]).flags.clear()
    with CATALOGUE.open("wb") as file:
        file.write(HEADER.encode())
        write_po(file, catalogue, width=0, omit_header=True, include_lineno=False)
    return [entry.id for entry in catalogue if entry.id and not entry.string]


if __name__ == "__main__":
    for text in update(translations()):
        print("Untranslated:", json.dumps(text, ensure_ascii=False))
