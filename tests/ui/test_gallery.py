import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from bm_gui.files.examples import examples
from bm_gui.ui.toolkit.theme import theme
from bm_gui.ui.window.gallery import DESCRIPTION, THUMBNAIL_HEIGHT, Thumbnails
from tests.ui.driver import spin


def test_the_gallery_opens_before_its_thumbnails_and_then_draws_every_example(show):
    driver = show()
    driver.action("examples").trigger()
    listing = driver["gallery_list"]
    assert listing.isVisible()
    assert not driver.session.part(Thumbnails).made
    items = [listing.item(row) for row in range(listing.count())]
    assert [(item.text(), item.data(DESCRIPTION)) for item in items] == [example[1:] for example in examples()]
    assert driver["gallery"].width() <= 1024
    assert driver["gallery"].height() <= 768
    driver.settle()
    for item in items:
        listing.scrollToItem(item)
        box = listing.visualItemRect(item).adjusted(14, 14, -14, 0)
        box.setHeight(THUMBNAIL_HEIGHT - 2)
        image = listing.viewport().grab(box).toImage().convertToFormat(QImage.Format.Format_RGB32)
        assert (np.frombuffer(image.constBits(), np.uint32) != QColor(theme().surface).rgb()).mean() > 0.03, item.text()
    assert listing.visualItemRect(items[3]).top() == listing.visualItemRect(items[0]).top()


def test_an_example_is_opened_from_the_keyboard(show):
    driver = show()
    driver.trigger("examples")
    listing = driver["gallery_list"]
    assert driver["gallery"].focusWidget() is listing
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Return):
        QTest.keyClick(listing, key)
    driver.settle()
    assert driver.session.problem.title == examples()[5].title
    assert QApplication.activeModalWidget() is None


def test_a_click_opens_an_example_and_escape_opens_none(show):
    driver = show("queens")
    problem = driver.session.problem
    driver.trigger("examples")
    assert driver["gallery_list"].currentItem().text() == problem.title
    QTest.keyClick(driver["gallery_list"], Qt.Key.Key_Escape)
    spin(5)
    assert driver.session.problem is problem
    driver.trigger("examples")
    listing = driver["gallery_list"]
    listing.scrollToTop()
    QTest.mouseClick(
        listing.viewport(), Qt.MouseButton.LeftButton, pos=listing.visualItemRect(listing.item(1)).center()
    )
    driver.settle()
    assert driver.session.problem.title == examples()[1].title
