"""The bar of messages above the views."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QFrame

from bm_gui.ui.live.session import Session
from bm_gui.ui.toolkit.i18n import text_of, tr
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.toolkit.widgets import button, label, row


class NoticeBar(QFrame):
    """The session's notice, above the views, until it is dismissed or replaced."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._text = label(wrap=True, name="notice")
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = button("dismiss", "", tr("Dismiss"), lambda: session.report(None), "close")
        self.setLayout(row((self._text, 1), close, margin=5))
        self.setObjectName("notice_bar")
        self.setContentsMargins(theme().px(8), 0, 0, 0)
        self.hide()
        session.notice_changed.connect(self.follow)

    @Slot()
    def follow(self) -> None:
        t, notice = theme(), self._session.notice
        self._text.setText(text_of(notice.message) if notice else "")
        if notice:
            colour = t.error if notice.is_error else t.accent
            look = f"background: {t.tint(colour, 0.1).name()}; border: 1px solid {colour}; border-radius: {t.px(8)}px"
            self.setStyleSheet(f"#notice_bar {{ {look} }}")
        self.setVisible(notice is not None)
