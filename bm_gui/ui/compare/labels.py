"""How the rows of a comparison are named and told apart."""

import math
from collections.abc import Sequence

from bm_gui.core.comparison import Chance, Row, differing
from bm_gui.ui.toolkit.i18n import number, tr
from bm_gui.ui.toolkit.names import cooling_names, order_names, rule_names, setting_names

SYMBOLS = ("o", "s", "t1", "d", "t", "p", "star", "t2")
"""Each row has a shape as well as a colour."""


def named_values() -> dict[str, dict[str, str]]:
    return {"rule": rule_names(), "order": order_names(), "cooling": cooling_names()}


def value_text(row: Row, name: str) -> str:
    value = getattr(row.course.settings, name)
    if isinstance(value, str):
        return named_values()[name][value]
    if value is None:
        return "–"
    return f"{value:,}" if isinstance(value, int) else number(value)


def swept_setting(rows: Sequence[Row]) -> str | None:
    names = differing(rows)
    return names[0] if len(names) == 1 and names[0] in setting_names() else None


def row_titles(rows: Sequence[Row]) -> list[list[str]]:
    """What sets each row apart. A row on its own is named by its cooling."""
    geometric = all(row.course.settings.cooling == "geometric" and row.course.settings.rate for row in rows)
    names = differing(rows) or ["t0", "rate" if geometric else "cooling"]
    return [[_setting_text(row, name) for name in names] for row in rows]


def row_details(row: Row) -> str:
    given = row.course.settings.given()
    titles = {name: title for name, title in setting_names().items() if name in given}
    return "\n".join(tr("{what}: {value}", what=title, value=value_text(row, name)) for name, title in titles.items())


def chance_text(chance: Chance, with_interval: bool = True) -> str:
    """With the digits that it takes for the value to read 0% or 100% only if it is."""
    nearest = min(chance.value, 1 - chance.value) or (chance.high - chance.low)
    digits = 0 if nearest >= 0.05 else max(1, math.ceil(-math.log10(100 * nearest)))
    value, low, high = (f"{100 * share:.{0 if share in (0, 1) else digits}f}" for share in chance)
    return f"{value}% ({low}–{high})" if with_interval else f"{value}%"


def _setting_text(row: Row, name: str) -> str:
    if name == "clamp":
        return row.course.clamp_text or tr("no clamps")
    if name == "start":
        return tr("given start") if row.course.settings.start else tr("random start")
    value = value_text(row, name)
    if isinstance(getattr(row.course.settings, name), str):
        return value
    if name == "updates_per_temperature":
        return tr("{count} steps per T", count=value)
    title = "λ" if name == "rate" else tr("Sweeps") if name == "sweeps" else setting_names()[name]
    return f"{title} = {value}"
