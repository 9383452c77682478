import re
from itertools import combinations

import pytest
from PySide6.QtGui import QColor, QImageReader
from PySide6.QtWidgets import QSystemTrayIcon

from app.core.errors import Cause, Problem
from app.engine.status.attention import GRACE, standing
from app.engine.status.overview import Health
from app.ui import dialogs, theme
from app.ui.icons import app_icon, draw, resource, state_icon
from app.ui.notifications import SAME_PROBLEM_SECONDS, STARTUP_GRACE_SECONDS, Notification, Notifier
from app.ui.resync import ResyncDialog
from app.ui.theme import Tone
from tests.support.clocks import until
from tests.ui import artwork
from tests.ui.world import answer, drawn, press, says, shown

DOWN = standing(Problem(Cause.NETWORK, "BuyerKiosk cannot be reached."))
BAD_KEY = standing(Problem(Cause.API_KEY, "The API key was refused."))


def luminance(color):
    parts = [
        c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color.getRgbF()[:3]
    ]
    return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2]


def contrast(one, other):
    """As WCAG defines it."""
    low, high = sorted([luminance(one), luminance(other)])
    return (high + 0.05) / (low + 0.05)


def ink(health):
    """The colored pixels of the smallest icon: neither clear nor white."""
    image = draw(health, 16)
    pixels = {(x, y): image.pixelColor(x, y) for x in range(16) for y in range(16)}
    return {at: c for at, c in pixels.items() if c.alpha() > 127 and c.lightness() < 190}


@pytest.mark.parametrize("taskbar", ["#f3f3f3", "#202020"])
@pytest.mark.parametrize("health", Health)
def test_each_icon_stands_out_at_16_pixels(health, taskbar):
    assert sum(contrast(c, QColor(taskbar)) >= 3 for c in ink(health).values()) >= 70


def test_icons_differ_in_shape_and_not_only_in_color():
    for one, other in combinations(Health, 2):
        assert len(ink(one).keys() ^ ink(other).keys()) >= 16, (one, other)


def test_the_programs_icon_has_every_size(qapp):
    assert QImageReader(str(resource("app.ico"))).imageCount() == len(artwork.SIZES)
    assert not app_icon().pixmap(16).isNull()


@pytest.mark.parametrize("dark", [False, True])
def test_every_tone_can_be_read_on_every_surface(qapp, dark):
    theme.apply(dark=dark)
    assert theme.is_dark() == dark
    for tone in Tone:
        for surface in ("window", "card", "chosen"):
            assert contrast(theme.color(tone), theme.color(surface)) >= 4.5, (tone, surface)


def test_500_identical_failures_are_announced_once():
    notifier = Notifier()
    # The trouble leaves the list during each new try.
    told = [notifier.about_problems([BAD_KEY] * (n % 2), n * 30) for n in range(1000)]
    assert len(list(filter(None, told))) == 1


def test_a_trouble_that_returns_much_later_is_announced_again():
    notifier = Notifier()
    assert notifier.about_problems([BAD_KEY], 0)
    assert not notifier.about_problems([], SAME_PROBLEM_SECONDS + 1)
    assert notifier.about_problems([BAD_KEY], SAME_PROBLEM_SECONDS + 2)


def test_a_problem_that_stands_is_announced_once_a_day():
    notifier = Notifier()
    minutes = [n for n in range(3 * 1440) if notifier.about_problems([BAD_KEY], n * 60)]
    assert minutes == [0, 1440, 2880]


def test_a_blip_after_a_start_or_a_wake_is_not_announced():
    notifier = Notifier()
    for awoke in (0, 8 * 3600):
        assert not notifier.about_problems([DOWN], awoke)
        assert not notifier.about_problems([DOWN], awoke + 60)
        assert not notifier.about_problems([], awoke + STARTUP_GRACE_SECONDS)
    assert notifier.about_problems([DOWN], awoke + STARTUP_GRACE_SECONDS + 60)


def test_troubles_that_come_together_are_one_notification():
    other = standing(Problem(Cause.ABLY_KEY, "The Ably key was refused."))
    assert "(and 1 more)" in Notifier().about_problems([BAD_KEY, other], 0).body


async def test_the_tooltip_and_menu_give_the_store_the_state_and_the_last_success(world):
    await world.start()
    await until(lambda: world.icon.toolTip().endswith("pc80586: Up to date\nNothing sent yet"))
    await world.settled(await world.ask(3, 2))
    lines = [a.text() for a in world.controller.tray.menu.actions() if a.isVisible() and a.text()]
    assert lines[0] == "pc80586: Up to date" and lines[1].startswith("Last sent today at ")
    assert lines[1] in world.icon.toolTip()
    assert lines[2:] == [
        "Open POS Catchup",
        "Resync…",
        "Check now",
        "Pause for an hour",
        "Settings",
        "Quit",
    ]
    assert world.icon.messages == []
    assert world.controller.window is None


async def test_without_an_ably_key_the_tray_says_that_live_requests_are_off(world):
    world.configure(auto_catchup=False)
    world.keys.set("ably", None)
    world.launch()
    await until(lambda: "Live requests are off" in world.icon.toolTip())


async def shows(world, health):
    await until(lambda: world.icon.icon().cacheKey() == state_icon(health).cacheKey())


async def test_pause_holds_uploads_until_resume(world):
    await world.start()
    world.menu("Pause for an hour")
    await shows(world, Health.PAUSED)
    assert "Paused until" in world.icon.toolTip()
    request_id = await world.ask(3, 2)
    await drawn()
    assert not world.server.posts
    world.menu("Resume")
    assert (await world.settled(request_id)).complete
    await shows(world, Health.UP_TO_DATE)


async def test_stalled_work_changes_the_icon_and_is_announced_once_it_has_lasted(world):
    await world.start()
    world.server.faults.always(500)
    await world.ask(2, 2, "sales")
    await shows(world, Health.SENDING)
    await shows(world, Health.OFFLINE)
    assert world.icon.messages == []
    for _ in range(int(GRACE / 60) + 3):
        world.clock.ahead += 60
        world.controller.refresh()
    assert "Needs attention" in world.icon.toolTip()
    assert len(world.icon.messages) == 1


async def test_it_is_not_up_to_date_until_the_first_check_has_sent_what_it_found(world):
    world.server.faults.hold("sales")
    await world.start(auto_catchup=True)
    assert world.service.overview().headline == "Checking"
    world.menu("Check now")
    await until(lambda: world.icon.messages)
    [(title, body)] = world.icon.messages
    assert title == "Checked with BuyerKiosk" and re.fullmatch(r"Found (19|20) days to send.", body)
    await until(lambda: re.search("Sending, (19|20) days to go", world.icon.toolTip()))
    world.server.faults.release()
    await shows(world, Health.UP_TO_DATE)


async def test_exports_that_stopped_change_the_icon(world):
    for ago in range(1, 9):
        world.sales_file(ago).unlink()
    await world.start()
    world.menu("Check now")
    await shows(world, Health.ATTENTION)
    await says(world.page("attention"), "has no sales since")


async def test_a_resync_with_a_held_day_is_never_announced_as_finished(world):
    world.spoil(2)
    await world.start()
    world.menu("Resync…")
    press(shown(ResyncDialog), "Send")
    await until(lambda: any("Resync" in title for title, _ in world.icon.messages))
    assert dict(world.icon.messages)["Resync is not complete"].endswith("1 day held, 6 sent")
    world.controller.window.close()
    world.icon.messageClicked.emit()
    await says(world.controller.window.activity, "1 day held, 6 sent")


async def test_a_notification_carries_no_markup(world):
    await world.start()
    world.controller.tray.announce(Notification("Title", "<a href='x'>file</a>.csv"))
    assert not {"<", ">"} & set(world.icon.messages[0][1])


async def test_a_click_on_the_icon_opens_one_window_which_is_freed_on_closing(world):
    await world.start()
    for reason in ("Trigger", "DoubleClick"):
        world.icon.activated.emit(QSystemTrayIcon.ActivationReason[reason])
    window = world.controller.window
    assert shown(type(window)) is window
    window.close()
    await until(lambda: world.controller.window is None)


async def test_quit_asks_first(world):
    await world.start()
    world.menu("Quit")
    world.menu("Quit")
    answer("Cancel")
    assert not world.service.quit_asked.is_set() and not shown(dialogs.Notice)
    world.menu("Quit")
    answer("Quit")
    assert world.service.quit_asked.is_set()
