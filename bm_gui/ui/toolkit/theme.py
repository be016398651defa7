"""Every colour, size and font. Widgets read `theme()` when they are built or paint."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

import qtawesome
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QFont, QIcon, QPen

# Qt lists Japanese and Korean variants under Simplified Chinese too, so the right ones are named.
CHINESE_FONTS = ("Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", "Source Han Sans SC", "WenQuanYi Micro Hei")
LATIN_FONTS = ("Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans")
FONT_PIXELS, ICON_PIXELS = 13, 18


@dataclass(frozen=True)
class Theme:
    """One quantity keeps one colour everywhere. Each but `line`, `raised` and `active` is legible as text."""

    window: str
    surface: str
    raised: str
    line: str
    text: str
    muted: str
    accent: str
    on: str
    """A neuron that is on. One that is off is hollow."""
    active: str
    """The neuron being updated, and the present moment on the timeline."""
    positive: str
    negative: str
    energy: str
    best: str
    temperature: str
    exact: str
    error: str
    series: tuple[str, ...]
    """For things that only need telling apart, such as the rows of a comparison."""
    scale: float = 1.0
    weight: float = 1.0
    """How much thicker than `scale` alone the lines are."""
    pixel_ratio: float = 1.0
    """The screen's. Qt applies it to everything but the pens of plots."""

    def px(self, size: float) -> int:
        return max(1, round(size * self.scale))

    def font(self, size: float = 1.0, bold: bool = False) -> QFont:
        """`size` is relative to ordinary text."""
        font = QFont([*LATIN_FONTS, *CHINESE_FONTS])
        font.setPixelSize(self.px(FONT_PIXELS * size))
        font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
        return font

    def pen(self, colour: str | QColor, width: float = 1.0, dashed: bool = False, opacity: float = 1.0) -> QPen:
        pen = QPen(faded(colour, opacity), width * self.scale * self.weight)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if dashed:
            pen.setDashPattern([2 + 3 / width, 1 + 2 / width])
        return pen

    def tint(self, colour: str, strength: float) -> QColor:
        """The colour mixed into the surface. Opaque, which paints much faster than translucent."""
        front, back = QColor(colour).getRgb()[:3], QColor(self.surface).getRgb()[:3]  # type: ignore[index]
        return QColor(*(round(strength * a + (1 - strength) * b) for a, b in zip(front, back, strict=True)))

    def icon(self, name: str, colour: str | None = None) -> QIcon:
        """A Material Design icon."""
        return _icon(name, colour or self.text, self.tint(self.muted, 0.45).name(), self.px(ICON_PIXELS))


@lru_cache(512)
def _icon(name: str, colour: str, disabled: str, side: int) -> QIcon:
    source = qtawesome.icon(f"mdi6.{name}", color=colour, color_disabled=disabled)
    # Pixmaps, because qtawesome draws afresh for every paint, and fails where a layout leaves it no room.
    icon = QIcon()
    for mode in (QIcon.Mode.Normal, QIcon.Mode.Disabled):
        for ratio in (1, 2):
            icon.addPixmap(source.pixmap(QSize(side, side) * ratio, 1.0, mode), mode)
    return icon


LIGHT = Theme(
    window="#EEF1F5",
    surface="#FFFFFF",
    raised="#E4E9F0",
    line="#CDD4DE",
    text="#18212F",
    muted="#556173",
    accent="#1F55D0",
    on="#1F55D0",
    active="#F0A202",
    positive="#08768F",
    negative="#B42F7B",
    energy="#2B3A55",
    best="#0A7647",
    temperature="#BC4104",
    exact="#7239C2",
    error="#BE1E2D",
    series=("#0068A8", "#B35400", "#007A59", "#A8437F", "#7239C2", "#7A6A00", "#44546A", "#BE1E2D"),
)
DARK = Theme(
    window="#12161D",
    surface="#1C222C",
    raised="#2B3442",
    line="#3A4556",
    text="#E9EDF3",
    muted="#A3AFC0",
    accent="#82B1FF",
    on="#82B1FF",
    active="#FFC53D",
    positive="#3FBFD8",
    negative="#F08BC3",
    energy="#CBD6E8",
    best="#4FD39A",
    temperature="#FF9A5C",
    exact="#C3A1FF",
    error="#FF8A8F",
    series=("#56B4E9", "#F2A93B", "#3CCB9F", "#E79CC6", "#C3A1FF", "#E6DB5A", "#B4C0D2", "#FF8A8F"),
)
PROJECTOR = replace(LIGHT, window="#F3F5F8", line="#9AA5B5", text="#000000", muted="#333D4C", weight=1.25)

_current = LIGHT


def theme() -> Theme:
    return _current


def use_theme(chosen: Theme) -> None:
    global _current
    _current = chosen


@contextmanager
def using_theme(chosen: Theme) -> Iterator[None]:
    before = theme()
    use_theme(chosen)
    try:
        yield
    finally:
        use_theme(before)


def faded(colour: str | QColor, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result
