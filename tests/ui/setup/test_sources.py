import os
import sqlite3
import threading
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest
from PySide6.QtWidgets import QFileDialog

from app.core.readings import DataType
from app.system.config import load_settings
from app.system.keys import Key, OsKeys
from app.ui.setup.settings import SettingsDialog
from app.ui.theme import Tone
from tests.support.clocks import until
from tests.ui.setup.driver import (
    choose,
    click,
    passes,
    press,
    read_files,
    reveal,
    settled,
    type_in,
)

SALES = """\
Date,Thing,Qty,Price,Paid
03/04/2026,A1,2,1.50,2.00
03/04/2026,B2,1,10.00,9.00
03/05/2026,A1,4,1.50,4.00
"""


@pytest.fixture
def source(show, configure):
    async def open_page(kind=DataType.SALES, **section):
        configure(auto_catchup=False, **{kind.section: section or None})
        dialog = await show(SettingsDialog, focus=kind)
        return dialog, dialog.page

    return open_page


@pytest.fixture
def export(tmp_path):
    def write(text):
        file = tmp_path / "export.csv"
        file.write_text(text, encoding="utf-8")
        return file

    return write


@pytest.fixture
def database(tmp_path):
    file = tmp_path / "store.db"
    with closing(sqlite3.connect(file)) as db, db:
        db.execute("CREATE TABLE buys (date TEXT, code TEXT, cost REAL)")
        db.execute("INSERT INTO buys VALUES ('2026-03-04', 'A', 2.5), ('2026-03-04', 'B', 4)")
    return file


async def test_columns_are_matched_and_corrected_and_the_totals_follow(source, export, home):
    dialog, page = await source()
    await read_files(page, export(SALES))
    boxes = page.columns.boxes
    assert page.status.tone is Tone.BAD
    assert page.status.text().endswith("Choose the right columns from the drop-downs.")
    assert page.rows.rowCount() == 3
    assert [boxes[name].currentText() for name in ("date", "quantity")] == ["Date", "Qty"]

    choose(boxes["code"], "Thing")
    await passes(page)
    assert page.totals.figures.text() == "1 line  ·  4 items  ·  value $6.00"
    choose(page.totals.day, date(2026, 3, 4).toordinal())
    await until(lambda: page.totals.figures.text() == "2 lines  ·  3 items  ·  value $13.00")

    choose(boxes["price_total"], "Paid")
    await passes(page)
    assert page.totals.figures.text() == "2 lines  ·  3 items  ·  value $11.00"
    await press(dialog)
    columns = load_settings(home.config).sales.columns
    assert columns == {"code": "Thing", "price_total": "Paid", "price": ""}


async def test_day_first_dates_change_the_days_found(source, export):
    _, page = await source(path=str(export(SALES)), columns={"code": "Thing"})
    assert "Mar 4 to Mar 5, 2026" in await settled(page)
    reveal(page.options.more)
    choose(page.options.order, "dmy")
    assert "Apr 3 to May 3, 2026" in await settled(page)


async def test_a_column_chosen_for_another_file_is_marked_and_can_be_reset(source, exports):
    _, page = await source(path=str(exports / "sales"), columns={"code": "Thing"})
    await settled(page)
    assert page.columns.boxes["code"].currentText() == "Thing (not found)"
    reveal(page.columns.more)
    click(page.columns.reset)
    await passes(page)
    assert page.columns.boxes["code"].currentText() == "code"


async def test_a_day_that_would_be_held_says_why(source, export):
    _, page = await source()
    await read_files(page, export("date,code,quantity\n2026-03-04,A,1\n2026-03-04,BAG,lots\n"))
    assert "would be held" in page.totals.status.text()
    assert page.totals.notes.text().startswith("Row 3: ")


async def test_a_close_is_matched_and_any_field_can_be_renamed(source, export, home):
    dialog, page = await source(DataType.DAILY_CLOSE)
    await read_files(page, export("Date,Takings,Levy\n2026-03-04,120.50,9\n"))
    assert page.status.tone is not Tone.GOOD
    choose(page.columns.boxes["grossSalesRetail"], "Takings")
    await passes(page)
    assert page.totals.figures.text() == "1 figure  ·  gross sales $120.50"
    reveal(page.columns.more)
    type_in(page.columns.new_name, "taxCollected")
    click(page.columns.add)
    await until(page.columns.boxes["taxCollected"].isVisible)
    choose(page.columns.boxes["taxCollected"], "Levy")
    await press(dialog)
    columns = load_settings(home.config).daily_close.columns
    assert columns == {"grossSalesRetail": "Takings", "taxCollected": "Levy"}


async def test_a_folder_picked_in_the_dialog_is_read(source, exports):
    _, page = await source()
    click(page.location.pick_folder)
    picker = page.findChild(QFileDialog)
    picker.fileSelected.emit((exports / "sales").as_posix())
    picker.reject()
    assert "Found 5 days" in await settled(page)


async def test_a_path_is_read_only_when_asked_and_may_be_in_quotes(source, exports):
    dialog, page = await source()
    type_in(page.location.boxes["path"], f'"{exports / "sales"}"')
    dialog.go_to(dialog.store)
    dialog.go_to(page)
    assert not page.testing
    click(page.location.read_files)
    await passes(page)


async def test_sqlite_is_read_with_a_query(source, database, home):
    dialog, page = await source(DataType.BUYS, path="old")
    choose(page.location.way, "sqlite")
    type_in(page.location.boxes["sqlite"], database)
    click(page.location.read_query)
    assert "Enter a query" in await settled(page)
    type_in(page.location.query, "SELECT * FROM nothing_here")
    click(page.location.read_query)
    await settled(page)
    assert page.status.tone is Tone.BAD
    type_in(page.location.query, "SELECT * FROM buys")
    click(page.location.read_query)
    await passes(page)
    assert page.totals.figures.text() == "2 lines  ·  2 items  ·  cost $6.50"
    await press(dialog)
    buys = load_settings(home.config).buys
    assert (buys.path, buys.sqlite) == (None, database)


async def test_a_stored_password_goes_to_a_new_connection_only_when_asked(source, database, home):
    if "SQLite3" not in pytest.importorskip("pyodbc", exc_type=ImportError).drivers():
        pytest.skip("needs the SQLite ODBC driver")
    OsKeys(home).set(Key.ODBC, "stored password")
    dialog, page = await source(DataType.BUYS)
    choose(page.location.way, "odbc")
    type_in(page.location.query, "SELECT * FROM buys")
    type_in(page.location.boxes["odbc"], f"Driver=SQLite3;Database={database};PWD=x")
    await press(dialog)
    assert "Password box" in dialog.complaint.text()
    type_in(page.location.boxes["odbc"], f"Driver=SQLite3;Database={database}")
    await press(dialog)
    assert "Press Read" in dialog.complaint.text()
    click(page.location.read_query)
    await passes(page)
    assert "cost $6.50" in page.totals.figures.text()
    type_in(page.location.password, " new; password")
    await press(dialog)
    assert OsKeys(home).get(Key.ODBC) == " new; password"


async def test_a_stored_password_can_be_forgotten(source, home):
    OsKeys(home).set(Key.ODBC, "stored password")
    dialog, page = await source(DataType.BUYS)
    choose(page.location.way, "odbc")
    click(page.location.forget)
    choose(page.location.way, "")
    await press(dialog)
    assert OsKeys(home).get(Key.ODBC) is None


async def test_a_dead_share_stalls_neither_the_window_nor_another_read(
    source, exports, tmp_path, monkeypatch
):
    _, page = await source()
    share, back, callers = tmp_path / "share", threading.Event(), []
    stat = os.stat

    def hanging(path, **options):
        if isinstance(path, str | Path) and str(path).startswith(str(share)):
            callers.append(threading.current_thread())
            back.wait(60)
        return stat(path, **options)

    monkeypatch.setattr(os, "stat", hanging)
    try:
        type_in(page.location.boxes["path"], share)
        click(page.location.read_files)
        await until(lambda: callers)
        assert page.status.tone is Tone.BUSY
        assert "Found 5 days" in await read_files(page, exports / "sales")
        assert threading.main_thread() not in callers
    finally:
        back.set()


async def test_a_date_column_saved_under_its_other_name_can_be_changed(source, export, home):
    file = export("Opened,Shut,grossSalesRetail\n2026-03-04,2026-03-05,10\n")
    dialog, page = await source(
        DataType.DAILY_CLOSE, path=str(file), columns={"closingDate": "Opened"}
    )
    assert "Mar 4, 2026" in await settled(page)
    choose(page.columns.boxes["date"], "Shut")
    assert "Mar 5, 2026" in await settled(page)
    await press(dialog)
    assert load_settings(home.config).daily_close.columns == {"closingDate": "Shut"}


@pytest.mark.parametrize(
    ("content", "remedy"),
    [
        ("date,code,price\n31/03/2026,A,1\n", "“Dates are written”"),
        ("date,code,Amt Due\n2026-03-04,A,1\n", "choose None"),
    ],
)
async def test_a_remedy_names_a_control_and_not_a_line_of_the_file(source, export, content, remedy):
    _, page = await source()
    said = await read_files(page, export(content))
    assert remedy in said
    assert " = " not in said


async def test_the_sales_cannot_be_saved_as_the_buys_too(source, exports, home):
    dialog, page = await source(DataType.BUYS)
    await read_files(page, exports / "sales")
    assert page.columns.boxes["date"].placeholderText() == "—"
    await press(dialog)
    assert "same rows" in dialog.complaint.text()
    choose(page.columns.boxes["date"], "date")
    await press(dialog)
    assert "same rows" in dialog.complaint.text()
    assert load_settings(home.config).buys is None
    choose(page.columns.boxes["date"], "buyDate")
    dialog.go_to(dialog.sources[DataType.SALES])
    await passes(dialog.page)
    choose(dialog.page.columns.boxes["date"], "date")
    await press(dialog)
    assert load_settings(home.config).buys.columns == {"date": "buyDate"}


async def test_a_folder_of_several_types_is_not_blamed_on_the_columns(source, exports):
    _, page = await source()
    assert "holds only sales exports" in await read_files(page, exports)
    assert not page.totals.isVisible()
