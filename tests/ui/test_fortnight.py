"""Two weeks of a store whose usual uploader sometimes fails, worked only through the widgets."""

import csv
import io
import os
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from app.core.day_status import Presence
from app.core.errors import Cause
from app.practice.register_store import RegisterStore
from app.practice.store import TIMEZONE, generate_store
from app.system.config import load_settings
from app.ui.cards.answer import AnswerDialog
from app.ui.setup.settings import SettingsDialog
from tests.support.clocks import ManualClock, until
from tests.ui.setup import driver
from tests.ui.world import appears, buttons, click_day, press, says, words

FIRST = date(2026, 3, 9)
DAYS = [FIRST + timedelta(n) for n in range(14)]
# On the night after each of these days, the other program uploads nothing.
MISSED, NEW_MARK, CUT, NEW_KEY = DAYS[3], DAYS[6], DAYS[8], DAYS[11]


def at(day, hour):
    return datetime.combine(day, time(hour), ZoneInfo(TIMEZONE)).timestamp()


def with_layaways(export):
    """Three deposits of $20, which the register's close does not count as sales."""
    header, first, *rest = csv.reader(io.StringIO(export.decode("utf-8-sig")))
    cells = dict(zip(header, first, strict=True))
    cells |= {"Type": "Layaway", "Description": "Coat", "Qty": 1, "Discount": "", "Tax": "0.00"}
    cells |= {"Price": "20.00", "Line Total": "20.00", "Cost": ""}
    added = [(cells | {"Ticket #": 9000 + n, "SKU": f"0090{n}"}).values() for n in range(3)]
    csv.writer(text := io.StringIO()).writerows([header, first, *added, *rest])
    return text.getvalue().encode()


def cut_short(export):
    return b"".join(export.splitlines(keepends=True)[:10])


class Fortnight:
    def __init__(self, world):
        self.world = world
        # What the POS last wrote to each file.
        self.written = {}
        self.asked = []

    def export(self, day, change=bytes, now=None):
        world = self.world
        world.store.write_csv(world.exports, [day])
        for file in world.exports.glob(f"*/*{day}*"):
            if file.parent.name == "sales":
                file.write_bytes(change(file.read_bytes()))
            os.utime(file, (now or at(day, 21),) * 2)
            self.written[file] = file.read_bytes()

    async def switch_on(self, day):
        world = self.world
        await world.stop()
        world.clock.time = at(day, 9)
        world.launch()
        await self.until(lambda: (c := world.service.last_check()) and c.at >= at(day, 9))
        await self.until(lambda: not world.service.overview().days_to_go)

    async def until(self, condition):
        return await until(condition, self.world.clock, step=0.5)

    async def card(self):
        """The one thing that a person is asked."""
        [item] = await self.until(lambda: self.world.service.overview().attention)
        self.asked.append(item.problem.cause)
        page = self.world.page("attention")
        assert "Needs attention" in self.world.icon.toolTip()
        assert "Call Pat on 555-0100." in words(page)
        assert not {"=", "["} & set(words(page))
        return page

    async def all_is_well(self):
        await self.until(lambda: self.world.service.overview().health == "up_to_date")


async def answer_the_mark(run):
    page = await run.card()
    assert "3 lines on Mar 15, 2026 are marked Layaway ($60.00). Are these sales?" in words(page)
    assert "00901" in words(page)
    count, *_, leave_out, _ = (text for text in buttons(page) if text != "Set aside")
    press(page, count)
    dialog = await appears(AnswerDialog)
    await says(dialog, "1 day would not match the register's close")
    assert buttons(dialog)["Go back"].isDefault()
    press(dialog, "Go back")
    press(page, leave_out)
    dialog = await appears(AnswerDialog)
    await says(dialog, "Matches the register's close")
    assert "Layaway" not in run.world.home.config.read_text()
    press(dialog, "Save this answer")


async def export_again(run):
    page = await run.card()
    assert "the register's close (Net Sales) says $" in words(page)
    run.export(CUT, now=run.world.clock.now())


async def enter_the_new_key(run):
    press(await run.card(), "Enter a new API key")
    dialog = await appears(SettingsDialog)
    driver.type_in(dialog.store.key, run.world.server.api_key)
    await driver.press(dialog)


async def test_a_person_is_asked_only_about_a_new_mark_a_cut_export_and_a_new_key(world, tmp_path):
    world.clock = ManualClock(at(FIRST, 9), skip=1.5)
    world.exports = tmp_path / "register"
    world.store = store = RegisterStore.of(generate_store(DAYS[-1], days=28, closed_days=False))
    run, server = Fortnight(world), world.server
    for day in store.open_days[:14]:
        run.export(day)
    store.seed(server.db, store.open_days[:14])
    world.configure(**store.settings(world.exports), support_contact="Call Pat on 555-0100.")
    await run.switch_on(FIRST)
    await run.all_is_well()

    person = {NEW_MARK: answer_the_mark, CUT: export_again, NEW_KEY: enter_the_new_key}
    for day in DAYS:
        run.export(day, {NEW_MARK: with_layaways, CUT: cut_short}.get(day, bytes))
        if day == NEW_KEY:
            server.api_key = "n" * 60
        if day not in (MISSED, *person):
            store.seed(server.db, [day])
        await run.switch_on(day + timedelta(1))
        if day in person:
            await person[day](run)
        else:
            assert not world.service.overview().attention
        await run.all_is_well()
        assert store.differences(server.db, [day]) == []
        assert len(world.icon.messages) == (day in person)

    assert run.asked == [Cause.QUESTION, Cause.DIFFERS_FROM_CLOSE, Cause.API_KEY]
    assert store.differences(server.db) == []
    assert world.service.views.request_count() == 4
    assert {day for post in server.posts for day in post.days} == {MISSED, *person}
    assert {file: file.read_bytes() for file in world.exports.glob("*/*")} == run.written
    assert load_settings(world.home.config).sales.marks["Type"]["Layaway"] == "skip"

    page = world.page("days")
    for day in DAYS:
        await click_day(page, day)
        by_us = day in (MISSED, *person)
        assert page.grid.days[day].presence is (Presence.SENT if by_us else Presence.SENT_BY_OTHER)
        await says(page.detail, "Matches the register's close")
