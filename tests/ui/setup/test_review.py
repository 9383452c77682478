from collections import Counter

import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel

from app.core.readings import DataType
from app.core.text import count, day_text, money
from app.practice.exports import FOLDERS
from app.system.config import load_settings
from app.ui.setup.settings import SettingsDialog
from app.ui.setup.wizard import SetupWizard
from app.ui.theme import Tone
from tests.support.clocks import until
from tests.ui.setup.driver import (
    choose,
    click,
    details,
    fill_store,
    go_on,
    locate,
    passes,
    pick_folder,
    press,
    reach_review,
    reveal,
    settled,
    type_in,
)

SALES = DataType.SALES


@pytest.fixture
def review(show, configure, register):
    """Settings on the register's exports, with the sales' settings as given."""

    async def open_page(**changed):
        store, folder = register
        sections = store.settings(folder)
        configure(auto_catchup=False, **{**sections, "sales": {**sections["sales"], **changed}})
        dialog = await show(SettingsDialog, focus=SALES)
        await settled(dialog.review)
        return dialog, dialog.review.cards[SALES]

    return open_page


def count_clicks(dialog):
    clicks = []
    for button in dialog.findChildren(QAbstractButton):
        button.pressed.connect(lambda: clicks.append("button"))
    for box in dialog.findChildren(QComboBox):
        box.activated.connect(lambda: clicks.append("pick"))
    return clicks


async def test_three_folders_and_the_proposals_make_every_day_right(show, server, register, home):
    store, folder = register
    wizard = await show(SetupWizard)
    service, clicks = wizard.draft.service, count_clicks(wizard)
    service.start()
    fill_store(wizard, server)
    await go_on(wizard)
    click(wizard.live.off)
    await go_on(wizard)
    for kind, location in wizard.data.locations.items():
        pick_folder(location, folder / FOLDERS[kind])
        clicks.append("folder")
    await go_on(wizard)
    await passes(wizard.review)
    for kind in (SALES, DataType.BUYS):
        said = wizard.review.cards[kind].agreement.text()
        assert said.startswith("Matches the register's own totals on 14 of 14 days")
    await go_on(wizard)
    click(wizard.sending.other_uploads)
    await go_on(wizard)
    await passes(wizard.forecast)
    indexes = set(home.cache.iterdir())
    await press(wizard)
    # One more opened the box for the practice server's address, which a store does not need.
    assert len(clicks) - 1 == 15
    service.check_now()
    await until(lambda: not store.differences(server.db))
    assert set(home.cache.iterdir()) == indexes
    await service.stop()


async def test_a_mark_is_listed_with_its_count_and_the_totals_follow(show, server, register):
    store, folder = register
    wizard = await show(SetupWizard)
    await reach_review(wizard, server, folder)
    card = wizard.review.cards[SALES]
    lines = Counter(line.type for day in store.open_days for line in store.tickets(day))
    labels = [label.text() for label in card.marks.findChildren(QLabel)]
    assert all(count(lines[value], "line") == labels[labels.index(value) + 1] for value in lines)
    shown = {value: box.currentText() for (_, value), box in card.marks.boxes.items()}
    assert shown == {"Sale": "Sale", "Return": "Return", "Void": "Leave out"}
    right = card.totals.text()

    choose(card.marks.boxes["Type", "Void"], "count")
    await settled(wizard.review)
    assert card.totals.text() != right
    # The proposals do not shift to hide the wrong choice.
    assert card.agreement.tone is Tone.WARN and "Net Sales" in card.agreement.text()
    voided = next(d for d in store.open_days if any(t.type == "Void" for t in store.tickets(d)))
    assert day_text(voided) in card.faults.text()
    await press(wizard)
    assert wizard.primary.text() == "Continue anyway"

    choose(card.marks.boxes["Type", "Void"], "skip")
    await passes(wizard.review)
    assert card.totals.text() == right


async def test_proposals_for_one_folder_do_not_outlive_it(show, server, register, exports):
    wizard = await show(SetupWizard)
    await reach_review(wizard, server, register[1])
    for kind, folder in FOLDERS.items():
        locate(wizard, kind, exports / folder)
    await go_on(wizard)
    await passes(wizard.review)
    sales = wizard.draft.settings().sales
    assert not (sales.marks or sales.columns or sales.check_against)


async def test_an_open_question_is_answered_here(review, home):
    dialog, card = await review(marks={"Type": {"Sale": "count", "Return": "return"}})
    assert card.status.tone is Tone.WARN
    assert card.marks.boxes["Type", "Void"].currentIndex() == -1
    words = " ".join(label.text() for label in card.findChildren(QLabel))
    assert "are marked Void" in words
    page = await details(dialog, SALES)
    words += " ".join(label.text() for label in page.findChildren(QLabel))
    assert " = " not in words and "[sales" not in words
    dialog.go_to(dialog.review)
    await until(card.answers["Leave them out"].isVisible)
    click(card.answers["Leave them out"])
    await passes(dialog.review)
    await press(dialog)
    assert load_settings(home.config).sales.marks["Type"]["Void"] == "skip"


async def test_a_source_in_use_is_only_offered_suggestions(review, home):
    dialog, card = await review(columns={})
    assert "Discount" in card.offered.text() and not dialog.draft.is_edited
    click(card.accept)
    await passes(dialog.review)
    assert not card.accept.isVisible()
    await press(dialog)
    assert load_settings(home.config).sales.columns == {"discount": "Discount"}


async def test_any_mark_can_be_added_changed_or_removed(review, home):
    marks = {"type": {"SALE": "count", "Return": "return", "Void": "skip", "Hold": "count"}}
    dialog, card = await review(marks={**marks, "Gone": {"x": "skip"}})
    assert card.status.tone is Tone.BAD
    page = await details(dialog, SALES)
    more = page.options.marks
    reveal(page.options.more)
    choose(more.column, "Gone")
    click(more.remove)
    await passes(page)
    choose(more.column, "type")
    type_in(more.value, "Deposit")
    click(more.add)
    dialog.go_to(dialog.review)
    await passes(dialog.review)
    choose(card.marks.boxes["type", "Hold"], "skip_ticket")
    await press(dialog)
    expected = {**marks["type"], "Hold": "skip_ticket", "Deposit": "skip"}
    assert load_settings(home.config).sales.marks == {"type": expected}


async def test_closes_that_are_another_stores_agree_with_no_figure(show, server, register, exports):
    wizard = await show(SetupWizard)
    await reach_review(wizard, server, register[1])
    locate(wizard, SALES, exports / "sales")
    await go_on(wizard)
    await settled(wizard.review)
    assert "No figure of the register's close agrees" in wizard.review.cards[SALES].agreement.text()
    assert wizard.review.status.tone is Tone.WARN


async def test_a_change_to_sent_days_is_shown_before_it_is_saved(review, register, server, home):
    store, _ = register
    dialog, card = await review()
    service = dialog.draft.service
    service.start()
    request = service.resync(store.open_days[0], store.open_days[-1], [SALES])
    await until(lambda: service.views.request(request).complete)
    before, posts = home.config.read_text(), len(server.posts)

    choose(card.marks.boxes["Type", "Return"], "skip")
    await press(dialog)
    assert dialog.page is dialog.forecast and home.config.read_text() == before
    returns = {
        day: amount
        for day in store.open_days
        if (amount := sum(t.paid for t in store.tickets(day) if t.type == "Return" and t.counts))
    }
    changes = dialog.forecast.changes
    assert changes.isVisible()
    assert [day.day for day in changes.found[SALES]] == list(returns)
    for (day, amount), changed in zip(returns.items(), changes.found[SALES], strict=True):
        by = changed.now.value - changed.sent.value
        assert abs(by - abs(amount)) < 0.5
        assert f"{day_text(day)}: {money(changed.sent.value)}" in changes.days.toPlainText()
        assert f"({money(by)} more)" in changes.days.toPlainText()
    await press(dialog)
    assert load_settings(home.config).sales.marks["Type"]["Return"] == "skip"
    await until(lambda: any(item.about_sent_days for item in service.overview().attention))
    assert not [post for post in server.posts[posts:] if post.kind == "sales"]
    await service.stop()
