import asyncio
from itertools import pairwise

import pytest
import shiboken6
from PySide6.QtCore import QPoint, QPointF, QSize, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDateEdit,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QScrollArea,
    QTableView,
    QWidget,
)

from app.core.readings import DataType
from app.ui.dialogs import Notice
from app.ui.setup.controls import More
from app.ui.setup.settings import SettingsDialog
from app.ui.setup.wizard import SetupWizard
from tests.support.clocks import until
from tests.ui.setup.driver import choose, click, details, settled, type_in

# 1366 by 768 at 150%, less Windows 11's taskbar, the title bar and the frame.
SIZE = QSize(910 - 8, 512 - 48 - 32)
CONTROLS = QAbstractButton | QComboBox | QDateEdit | QLineEdit | QPlainTextEdit | QTableView


async def every_screen(dialog):
    """Each page with all that it tucks away, and with each kind of source."""
    for page in dialog.pages:
        dialog.go_to(page)
        if page.testing:
            await settled(page)
        for more in page.findChildren(More):
            more.reveal()
        ways = ("sqlite", "odbc", "file_query", "path") if page is dialog.data else ()
        for way in (None, *ways):
            if way:
                choose(page.locations[DataType.SALES].way, way)
            await asyncio.sleep(0.01)
            yield page


def controls(dialog):
    return [
        part
        for part in dialog.findChildren(QWidget)
        if isinstance(part, CONTROLS) and part.isVisible() and part.isEnabled()
        if not isinstance(part.parent(), CONTROLS)
    ]


async def test_each_control_has_a_name_and_tab_takes_them_in_reading_order(show, configure):
    configure()
    dialog = await show(SettingsDialog)
    async for page in every_screen(dialog):
        assert not [part for part in controls(dialog) if not part.accessibleName()]
        dialog.list.setFocus()
        reached = []
        while dialog.focusNextChild() and dialog.focusWidget() is not dialog.list:
            assert dialog.focusWidget() not in reached
            reached.append(dialog.focusWidget())
        # Arrow keys move within a group of radio buttons.
        missed = [part for part in controls(dialog) if part not in reached]
        assert all(isinstance(part, QRadioButton) and not part.isChecked() for part in missed)
        own = [part for part in reached if page.isAncestorOf(part)]
        assert reached == [*own, dialog.cancel, dialog.primary]
        for one, following in pairwise(own):
            bottom = following.mapTo(page, following.rect().bottomLeft()).y()
            assert bottom > one.mapTo(page, QPoint()).y(), following.accessibleName()


async def test_every_page_fits_the_smallest_screen_without_scrolling_sideways(
    show, configure, register
):
    store, folder = register
    configure(**store.settings(folder))
    dialog = await show(SettingsDialog)
    dialog.resize(SIZE)
    async for page in every_screen(dialog):
        assert dialog.size() == SIZE
        [area] = [area for area in dialog.findChildren(QScrollArea) if area.isAncestorOf(page)]
        assert area.horizontalScrollBar().maximum() == 0, page.name
        assert dialog.list.verticalScrollBar().maximum() == 0
        assert dialog.primary.visibleRegion().boundingRect() == dialog.primary.rect()


async def test_text_from_a_file_stays_plain_text(show, configure, tmp_path):
    file = tmp_path / "sales.csv"
    file.write_text(f"date,code,quantity,<b>x</b>\n2026-03-04,<i>A</i>,<h1>{'9' * 300},<hr>\n")
    configure(sales={"path": str(file)})
    dialog = await show(SettingsDialog, focus=DataType.SALES)
    await settled(dialog.review)
    rows = (await details(dialog, DataType.SALES)).rows
    assert rows.horizontalHeaderItem(3).text() == "<b>x</b>"
    assert (rows.item(0, 0).text(), rows.item(0, 0).toolTip()) == ("<i>A</i>", "")
    assert {label.textFormat() for label in dialog.findChildren(QLabel)} == {
        Qt.TextFormat.PlainText
    }
    assert not any(part.toolTip() for part in dialog.findChildren(QWidget))


async def test_the_wheel_does_not_change_a_drop_down(show):
    zone = (await show(SetupWizard)).store.zone
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    wheel = QWheelEvent(QPointF(), QPointF(), QPoint(), QPoint(0, -120), *none, False)
    QApplication.sendEvent(zone, wheel)
    assert zone.currentIndex() == 0


@pytest.mark.parametrize("kind", [SetupWizard, SettingsDialog])
async def test_closing_in_mid_test_ends_the_test_and_frees_the_window(
    show, configure, server, kind
):
    configure()
    server.faults.always("hang")
    dialog = await show(kind)
    dialog.store.test()
    await until(lambda: server.in_flight)
    dialog.close()
    await until(lambda: not server.in_flight and not shiboken6.isValid(dialog))


async def test_escape_asks_before_it_loses_what_was_typed(show):
    wizard = await show(SetupWizard)
    type_in(wizard.store.store, "pc1")
    QTest.keyClick(wizard.store.store, Qt.Key.Key_Escape)
    assert wizard.isVisible()
    click(wizard.findChild(Notice).yes)
    assert not wizard.isVisible()
