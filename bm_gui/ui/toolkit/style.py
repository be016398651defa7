"""The theme as Qt's palette and style sheet."""

from PySide6.QtGui import QColor, QPalette

from bm_gui.ui.toolkit.theme import Theme

Role = QPalette.ColorRole


def palette(theme: Theme) -> QPalette:
    result = QPalette(QColor(theme.surface), QColor(theme.window))
    for colour, roles in (
        (theme.surface, (Role.Base, Role.ToolTipBase, Role.HighlightedText)),
        (theme.window, (Role.AlternateBase,)),
        (theme.text, (Role.Text, Role.WindowText, Role.ButtonText, Role.ToolTipText)),
        (theme.accent, (Role.Highlight, Role.Accent, Role.Link)),
        (theme.muted, (Role.PlaceholderText,)),
    ):
        for role in roles:
            result.setColor(role, QColor(colour))
    for role in (Role.Text, Role.WindowText, Role.ButtonText):
        result.setColor(QPalette.ColorGroup.Disabled, role, theme.tint(theme.muted, 0.55))
    return result


def style_sheet(t: Theme) -> str:
    px, disabled, selected = t.px, t.tint(t.muted, 0.55).name(), t.tint(t.accent, 0.16).name()
    return f"""
    QWidget {{ font-size: {t.font().pixelSize()}px; }}
    QToolTip {{ background: {t.surface}; color: {t.text}; border: 1px solid {t.line}; padding: {px(4)}px; }}
    QFrame[card=true] {{ background: {t.surface}; border: 1px solid {t.line}; border-radius: {px(8)}px; }}
    QLabel[look=muted] {{ color: {t.muted}; }}
    QLabel[look=error] {{ color: {t.error}; }}
    QLabel[look=success] {{ color: {t.best}; }}
    QLabel[look=heading] {{ font-weight: 600; }}
    QMenuBar {{ background: {t.window}; }}
    QMenuBar::item {{ padding: {px(3)}px {px(9)}px; background: none; }}
    QMenuBar::item:selected {{ background: {t.raised}; }}
    QToolBar {{ border: none; background: {t.window}; spacing: {px(2)}px; padding: 0 {px(6)}px; }}
    QToolBar::separator {{ background: {t.line}; width: 1px; margin: {px(6)}px; }}
    QStatusBar::item {{ border: none; }}
    QSplitter::handle {{ background: none; }}
    QScrollArea, QScrollArea > QWidget > QWidget, QTextBrowser {{ background: transparent; border: none; }}

    QToolButton, QPushButton {{ border: 1px solid transparent; border-radius: {px(6)}px; padding: {px(3)}px {px(5)}px; }}
    QPushButton {{ background: {t.surface}; border-color: {t.line}; padding: {px(4)}px {px(10)}px; }}
    QToolButton:hover, QPushButton:hover {{ background: {t.raised}; }}
    QToolButton:checked, QPushButton:checked, QToolButton:pressed, QPushButton:pressed {{ background: {selected}; }}
    QToolButton:focus, QPushButton:focus {{ border-color: {t.accent}; }}
    QAbstractButton[primary=true], QAbstractButton[primary=true]:hover, QAbstractButton[primary=true]:checked {{
        background: {t.accent}; color: {t.surface}; font-weight: 600; padding: {px(4)}px {px(10)}px; }}
    QAbstractButton[primary=true]:focus {{ border-color: {t.text}; }}
    QAbstractButton[primary=true]:disabled {{ background: {t.raised}; color: {disabled}; }}

    QLineEdit, QAbstractSpinBox, QPlainTextEdit {{
        background: {t.surface}; border: 1px solid {t.line}; border-radius: {px(5)}px; padding: {px(2)}px {px(3)}px; }}
    QLineEdit:focus, QAbstractSpinBox:focus, QPlainTextEdit:focus {{ border-color: {t.accent}; }}
    QLineEdit:disabled, QAbstractSpinBox:disabled {{ background: {t.window}; color: {disabled}; }}
    QCheckBox::indicator {{ width: {px(14)}px; height: {px(14)}px; }}
    QCheckBox::indicator:unchecked {{ width: {px(14) - 2}px; height: {px(14) - 2}px;
        border: 1px solid {t.muted}; border-radius: {px(2)}px; }}
    QCheckBox::indicator:unchecked:focus {{ border-color: {t.accent}; background: {selected}; }}
    QCheckBox::indicator:unchecked:disabled {{ border-color: {t.line}; }}

    QSlider {{ min-height: {px(20)}px; }}
    QSlider::groove {{ height: {px(4)}px; background: {t.line}; border-radius: {px(4) // 2}px; }}
    QSlider::sub-page {{ background: {t.accent}; border-radius: {px(4) // 2}px; }}
    QSlider[quantity=temperature]::sub-page {{ background: {t.temperature}; }}
    QSlider::sub-page:disabled, QSlider[quantity=temperature]::sub-page:disabled {{ background: {t.line}; }}
    QSlider::handle {{ width: {px(4) + 2 * px(6) - 4}px; margin: -{px(6)}px 0; background: {t.surface};
        border: 2px solid {t.muted}; border-radius: {px(4) // 2 + px(6)}px; }}
    QSlider::handle:hover, QSlider::handle:focus {{ border-color: {t.accent}; background: {selected}; }}
    QSlider::handle:disabled {{ border-color: {t.line}; }}

    QTabWidget::pane {{ border: none; border-top: 1px solid {t.raised}; }}
    QTabBar::tab {{ color: {t.muted}; background: none; padding: {px(4)}px {px(8)}px; border-bottom: {px(2)}px solid transparent; }}
    QTabBar::tab:hover {{ color: {t.text}; }}
    QTabBar::tab:selected {{ color: {t.accent}; border-bottom-color: {t.accent}; }}
    QTableView {{ border: none; gridline-color: {t.raised}; selection-background-color: {selected}; selection-color: {t.text}; }}
    QHeaderView {{ background: {t.surface}; }}
    QHeaderView::section, QTableCornerButton::section {{
        background: {t.surface}; color: {t.muted}; border: none; border-bottom: 1px solid {t.line}; padding: {px(3)}px {px(5)}px; }}
    QProgressBar {{ border: none; background: {t.raised}; border-radius: {px(3)}px; max-height: {2 * px(3)}px; }}
    QProgressBar::chunk {{ background: {t.accent}; border-radius: {px(3)}px; }}
    QScrollBar {{ background: none; border: none; }}
    QScrollBar:vertical {{ width: {px(10)}px; }}
    QScrollBar:horizontal {{ height: {px(10)}px; }}
    QScrollBar::handle {{ background: {t.line}; border-radius: {px(3)}px; margin: {px(2)}px; }}
    QScrollBar::handle:vertical {{ min-height: {px(24)}px; }}
    QScrollBar::handle:horizontal {{ min-width: {px(24)}px; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
    """  # noqa: E501
