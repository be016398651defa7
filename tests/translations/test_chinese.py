import ast
import re

from tests.translations.catalogue import placeholders, templates, templates_in, translations, wanted

UPDATE = "run `python -m tests.translations.catalogue`, and translate what it lists"


def test_the_extractor_finds_nested_joined_and_computed_templates():
    source = """tr("a" "b", x=Message("c")); f"{i18n.tr('d')}"; InputError(f"{e}"); print("f")"""
    assert [getattr(node, "value", None) for node in templates_in(source)] == ["ab", "c", "d", None]


def test_every_template_is_a_literal():
    assert [(path, node.lineno) for path, node in templates() if not isinstance(node, ast.Constant)] == []


def test_nothing_is_untranslated_or_obsolete():
    known, needed = translations(), wanted()
    assert [text for text in needed if not known.get(text)] == [], UPDATE
    assert [text for text in known if text not in needed] == [], UPDATE


def test_translations_keep_their_placeholders_and_formats():
    assert [text for text, chinese in translations().items() if placeholders(text) != placeholders(chinese)] == []


def test_punctuation_after_chinese_is_full_width():
    assert [text for text in translations().values() if re.search(r"[一-鿿]([,.:;?!]|\((?!&))", text)] == []
