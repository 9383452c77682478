from datetime import date

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu, QTableView

from app.core.readings import DataType
from app.core.text import money
from app.ui.day_picker import DayPicker
from app.ui.resync import ResyncDialog, presets
from tests.ui.world import press, says, shown, words


async def opened(world, **settings):
    await world.start(**settings)
    world.menu("Resync…")
    return shown(ResyncDialog)


def figures(dialog, kind):
    return [label.text() for label in dialog.preview.figures[kind]]


@pytest.mark.parametrize(
    ("today", "name", "first", "last"),
    [
        ("2026-03-01", "Yesterday", "2026-02-28", "2026-02-28"),
        ("2026-03-04", "Last 7 days", "2026-02-25", "2026-03-03"),
        ("2026-03-31", "Last 30 days", "2026-03-01", "2026-03-30"),
        ("2028-03-31", "Last month", "2028-02-01", "2028-02-29"),
        ("2027-01-01", "Last month", "2026-12-01", "2026-12-31"),
    ],
)
def test_presets(today, name, first, last):
    assert list(map(str, presets(date.fromisoformat(today))[name])) == [first, last]


async def test_the_preview_gives_days_lines_and_totals_and_sends_nothing(world):
    dialog = await opened(world)
    await says(dialog, "Ready to send.")
    lines = [line for ago in range(1, 8) for line in world.store.sales(world.ago(ago))]
    total = money(sum(line.price * line.quantity for line in lines))
    assert figures(dialog, DataType.SALES)[:3] == ["7", "168", f"{total} sold"]
    press(dialog, "Last 30 days")
    await says(dialog, "Days with no data on this PC are left out")
    assert figures(dialog, DataType.BUYS)[:2] == ["20", "240"]
    assert figures(dialog, DataType.SALES)[3] == "20 of 20 days"
    assert figures(dialog, DataType.DAILY_CLOSE)[1].endswith(" of 113 figures")
    assert not world.server.posts


async def test_only_the_ticked_types_are_sent_and_a_close_is_warned_of(world):
    dialog = await opened(world)
    assert "daily close replaces" in words(dialog)
    press(dialog, "Yesterday")
    press(dialog, "Daily close")
    press(dialog, "Buys")
    assert "daily close replaces" not in words(dialog)
    press(dialog, "Send")
    await says(world.controller.window, "Done: 1 day sent")
    assert [list(world.server.db.days(kind)) for kind in DataType] == [[world.ago(1)], [], []]


async def test_what_cannot_be_sent_is_explained(world):
    dialog = await opened(world, buys=None, daily_close=None)
    assert not dialog.types[DataType.BUYS].isEnabled()
    assert figures(dialog, DataType.BUYS)[0] == "Not set up"
    press(dialog, "Sales")
    assert "Check at least one" in words(dialog) and not dialog.send.isEnabled()
    press(dialog, "Sales")
    dialog.choose(world.ago(1), world.ago(2))
    assert "before the first" in words(dialog) and not dialog.send.isEnabled()
    dialog.choose(world.ago(4000), world.ago(2))
    assert "more than ten years" in words(dialog) and not dialog.send.isEnabled()
    dialog.choose(world.today, world.ago(-1))
    assert "has not come yet" in words(dialog) and not dialog.send.isEnabled()
    dialog.choose(world.today, world.today)
    await says(dialog, "no data for these days")
    assert "Today is not over" in words(dialog)


async def test_held_and_unreadable_days_are_named_and_left_out_of_the_totals(world):
    world.spoil(2)
    (world.exports / "buys").rename(world.exports / "moved")
    dialog = await opened(world)
    await says(dialog, "Buys: 7 days cannot be read now")
    assert "Sales: 1 day would be held back" in words(dialog)
    assert figures(dialog, DataType.SALES)[:2] == ["6", "144"]


@pytest.mark.parametrize("typed", ["12/20/2025", "12/20/25", "dec 20,2025", " 2025-12-20 "])
def test_a_day_is_read_as_people_type_it(qtbot, typed):
    qtbot.addWidget(picker := DayPicker("First day", date(2026, 1, 4)))
    QTest.keyClicks(picker, typed)
    assert picker.day == date(2025, 12, 20)


async def test_a_day_is_typed_or_picked_and_half_a_day_cannot_be_sent(world):
    dialog = await opened(world)
    dialog.first.selectAll()
    QTest.keyClicks(dialog.first, f"{world.ago(15):%m/%d}")
    assert "Type the first day like this" in words(dialog) and not dialog.send.isEnabled()
    QTest.keyClicks(dialog.first, f"/{world.ago(15):%Y}")
    QTest.keyClick(dialog.last, Qt.Key.Key_Down)
    month = shown(QMenu).findChild(QTableView)
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Return):
        QTest.keyClick(month, key)
    assert not shown(QMenu)
    QTest.keyClick(dialog.first, Qt.Key.Key_Return)
    (request,) = world.service.views.requests()
    assert (request.start, request.end) == (world.ago(15), world.ago(8))
