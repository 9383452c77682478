import os
import sqlite3
import threading
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from app.core.errors import Cause, Problem, Setting
from app.core.readings import DataType
from app.system.config import load_settings
from app.system.keys import Key, OsKeys
from app.ui.setup.settings import SettingsDialog
from app.ui.setup.wording import on_screen
from app.ui.theme import Tone
from tests.support.clocks import until
from tests.ui.setup.driver import (
    choose,
    click,
    details,
    locate,
    passes,
    pick_folder,
    press,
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
    """Settings with only this source, on its own page, once it has been read."""

    async def open_page(kind=DataType.SALES, **section):
        sections = {other.section: None for other in DataType} | {kind.section: section}
        configure(auto_catchup=False, **sections)
        dialog = await show(SettingsDialog)
        return dialog, await details(dialog, kind)

    return open_page


@pytest.fixture
def location(show, configure):
    """Settings that lack this source, on the page that asks where it is."""

    async def open_page(kind=DataType.SALES):
        configure(auto_catchup=False, **{kind.section: None})
        dialog = await show(SettingsDialog, focus=kind)
        return dialog, dialog.data.locations[kind]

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
    dialog, page = await source(path=str(export(SALES)))
    boxes = page.columns.boxes
    assert page.status.tone is Tone.BAD
    assert page.status.text().endswith("Choose the right columns under Columns and options.")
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
    assert columns == {"code": "Thing", "price_total": "Paid"}


async def test_day_first_dates_change_the_days_found(source, export):
    _, page = await source(path=str(export(SALES)), columns={"code": "Thing"})
    assert "Mar 4 to Mar 5, 2026" in await settled(page)
    reveal(page.options.more)
    choose(page.options.choices["date_order"], "dmy")
    assert "Apr 3 to May 3, 2026" in await settled(page)


async def test_a_column_chosen_for_another_file_is_marked_and_can_be_reset(source, exports):
    _, page = await source(path=str(exports / "sales"), columns={"code": "Thing"})
    await settled(page)
    assert page.columns.boxes["code"].currentText() == "Thing (not found)"
    reveal(page.columns.more)
    click(page.columns.reset)
    await passes(page)
    assert page.columns.boxes["code"].currentText() == "code"


async def test_picking_what_a_drop_down_already_shows_changes_nothing(source, exports):
    dialog, page = await source(path=str(exports / "sales"))
    reveal(page.options.more)
    reveal(page.columns.more)
    test = page.testing
    boxes = [*page.columns.boxes.values(), *page.options.choices.values()]
    for box in [box for box in boxes if box.currentIndex() >= 0]:
        choose(box, box.currentData())
    assert page.testing is test and not dialog.draft.is_edited


async def test_the_money_columns_are_shown_first(source, export):
    text = "Store,Clerk,date,description,code,price,Tax\n1,A,2026-03-04,Hat,H,2,0.16\n"
    _, page = await source(path=str(export(text)))
    assert [page.rows.horizontalHeaderItem(n).text() for n in range(3)] == ["code", "price", "Tax"]


async def test_a_day_that_would_be_held_lists_every_bad_line(source, export):
    bad = "".join(f"2026-03-04,B{n},x,1\n" for n in range(5))
    dialog, page = await source(path=str(export(f"date,code,quantity,price\n{bad}")))
    assert "would be held" in page.totals.status.text()
    assert page.totals.notes.text().count("export.csv, row") == 5
    dialog.go_to(dialog.review)
    await settled(dialog.review)
    assert dialog.review.cards[DataType.SALES].faults.text().count("export.csv, row") == 5


async def test_a_close_is_matched_and_any_field_can_be_renamed(source, export, home):
    file = export("Date,Takings,Levy\n2026-03-04,120.50,9\n")
    dialog, page = await source(DataType.DAILY_CLOSE, path=str(file))
    assert page.status.tone is not Tone.GOOD
    choose(page.columns.boxes["grossSalesRetail"], "Takings")
    await passes(page)
    assert page.totals.figures.text() == "gross sales $120.50"
    reveal(page.columns.more)
    type_in(page.columns.new_name, "taxCollected")
    click(page.columns.add)
    await until(page.columns.boxes["taxCollected"].isVisible)
    choose(page.columns.boxes["taxCollected"], "Levy")
    await press(dialog)
    columns = load_settings(home.config).daily_close.columns
    assert columns == {"grossSalesRetail": "Takings", "taxCollected": "Levy"}


async def test_a_folder_picked_in_the_dialog_is_opened(location, exports):
    _, place = await location()
    pick_folder(place, exports / "sales")
    assert "columns" in await settled(place)


async def test_a_path_is_opened_only_when_asked_and_may_be_in_quotes(location, exports):
    dialog, place = await location()
    type_in(place.boxes["path"], f'"{exports / "sales"}"')
    dialog.go_to(dialog.store)
    dialog.go_to(dialog.data)
    assert not place.testing
    click(place.test_button)
    await passes(place)


@pytest.mark.parametrize(("way", "box"), [("sqlite", "sqlite"), ("file_query", "path")])
async def test_a_database_or_files_are_read_with_a_query(location, database, home, way, box):
    tables = database.parent / "tables"
    tables.mkdir()
    (tables / "buys.csv").write_text("date,code,cost\n2026-03-04,A,2.50\n2026-03-04,B,4\n")
    where = database if way == "sqlite" else tables
    dialog, place = await location(DataType.BUYS)
    choose(place.way, way)
    type_in(place.boxes[box], where)
    click(place.test_button)
    assert "enter a query" in await settled(place)
    type_in(place.query, "SELECT * FROM nothing_here")
    click(place.test_button)
    await settled(place)
    assert place.status.tone is Tone.BAD
    type_in(place.query, "SELECT * FROM buys")
    click(place.test_button)
    await passes(place)
    page = await details(dialog, DataType.BUYS)
    assert page.totals.figures.text() == "2 lines  ·  2 items  ·  paid $6.50"
    await press(dialog)
    buys = load_settings(home.config).buys
    assert (getattr(buys, box), buys.query) == (where, "SELECT * FROM buys")


async def test_a_stored_password_goes_to_a_new_connection_only_when_asked(location, database, home):
    if "SQLite3" not in pytest.importorskip("pyodbc", exc_type=ImportError).drivers():
        pytest.skip("needs the SQLite ODBC driver")
    OsKeys(home).set(Key.ODBC, "stored password")
    dialog, place = await location(DataType.BUYS)
    choose(place.way, "odbc")
    type_in(place.query, "SELECT * FROM buys")
    type_in(place.boxes["odbc"], f"Driver=SQLite3;Database={database};PWD=x")
    await press(dialog)
    assert "Password box" in dialog.complaint.text()
    type_in(place.boxes["odbc"], f"Driver=SQLite3;Database={database}")
    assert "Press Test" in (await details(dialog, DataType.BUYS)).status.text()
    await press(dialog)
    assert "Press Test" in dialog.complaint.text()
    click(place.test_button)
    await passes(place)
    type_in(place.password, " new; password")
    assert "paid $6.50" in (await details(dialog, DataType.BUYS)).totals.figures.text()
    await press(dialog)
    assert OsKeys(home).get(Key.ODBC) == " new; password"


async def test_a_stored_password_can_be_forgotten(location, home):
    OsKeys(home).set(Key.ODBC, "stored password")
    dialog, place = await location(DataType.BUYS)
    choose(place.way, "odbc")
    click(place.forget)
    choose(place.way, "")
    await press(dialog)
    assert OsKeys(home).get(Key.ODBC) is None


async def test_a_dead_share_stalls_neither_the_window_nor_another_read(
    location, exports, tmp_path, monkeypatch
):
    dialog, place = await location()
    share, back, callers = tmp_path / "share", threading.Event(), []
    stat = os.stat

    def hanging(path, **options):
        if isinstance(path, str | Path) and str(path).startswith(str(share)):
            callers.append(threading.current_thread())
            back.wait(60)
        return stat(path, **options)

    monkeypatch.setattr(os, "stat", hanging)
    try:
        type_in(place.boxes["path"], share)
        dialog.go_to(dialog.review)
        await until(lambda: callers and dialog.review.status.bar.isVisible())
        assert dialog.review.status.tone is Tone.BUSY
        locate(dialog, DataType.SALES, exports / "sales")
        assert "Found 5 days" in (await details(dialog, DataType.SALES)).status.text()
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
    _, page = await source(path=str(export(content)))
    said = page.status.text()
    assert remedy in said
    assert " = " not in said


@pytest.mark.parametrize("setting", Setting)
def test_every_setting_has_words_for_its_control(setting):
    said = on_screen(Problem(Cause.MAPPING, "It is wrong.", "Set x = 1.", setting=setting))
    assert said.startswith("It is wrong. ") and "=" not in said


async def test_the_sales_cannot_be_saved_as_the_buys_too(location, exports, home):
    dialog, place = await location(DataType.BUYS)
    type_in(place.boxes["path"], exports / "sales")
    await press(dialog)
    assert "same rows" in dialog.complaint.text()
    page = await details(dialog, DataType.BUYS)
    choose(page.columns.boxes["date"], "date")
    await press(dialog)
    assert "same rows" in dialog.complaint.text()
    await settled(dialog.review)
    assert not dialog.review.one_list.isVisible()
    assert load_settings(home.config).buys is None

    choose((await details(dialog, DataType.BUYS)).columns.boxes["date"], "buyDate")
    dialog.go_to(dialog.review)
    await settled(dialog.review)
    click(dialog.review.one_list)
    await settled(dialog.review)
    await press(dialog)
    saved = load_settings(home.config)
    assert (saved.sales.columns["date"], saved.buys.columns["date"]) == ("date", "buyDate")


async def test_a_folder_of_several_types_is_not_blamed_on_the_columns(source, exports):
    _, page = await source(path=str(exports))
    assert "holds only sales exports" in page.status.text()
