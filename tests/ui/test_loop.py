import asyncio
import contextvars
import gc
import weakref

import pytest
from PySide6.QtCore import QAbstractEventDispatcher, QEventLoop, QObject, QTimer
from shiboken6 import isValid

from app.practice.ably import PracticeAbly
from app.ui.loop import make_loop
from tests.buyerkiosk.ably.listening import connected


@pytest.fixture
def loop(qapp):
    loop = make_loop(qapp)
    yield loop
    loop.close()


def qt_timers():
    dispatcher = QAbstractEventDispatcher.instance()
    objects = [each for each in gc.get_objects() if issubclass(type(each), QObject)]
    return sum(
        each.isActive() if type(each) is QTimer else len(dispatcher.registeredTimers(each))
        for each in objects
        if type(each).__name__ in ("QTimer", "_SimpleTimer") and isValid(each)
    )


def test_cancelled_timers_linger_neither_in_qt_nor_in_memory(loop):
    async def main():
        before = qt_timers()
        loop.call_later(60, print)
        handles = [loop.call_later(3600, print) for _ in range(5000)]
        assert qt_timers() <= before + 1
        for handle in handles:
            handle.cancel()
        kept = [weakref.ref(handle) for handle in handles]
        del handles, handle
        assert sum(ref() is not None for ref in kept) < 100

    loop.run_until_complete(main())


def test_callbacks_run_in_order_never_early_and_not_once_cancelled(loop):
    ran = []

    async def main():
        start = loop.time()
        for delay in (0.03, 0.01, 0.02):
            loop.call_at(start + delay, lambda d=delay: ran.append((d, loop.time() >= start + d)))
        loop.call_later(0.005, ran.append, "cancelled").cancel()
        loop.call_later(10**9, ran.append, "in thirty years")
        loop.call_soon(ran.append, "first")
        loop.call_soon(ran.append, "cancelled").cancel()
        loop.call_soon(ran.append, "second")
        await asyncio.sleep(0.04)

    loop.run_until_complete(main())
    assert ran == ["first", "second", (0.01, True), (0.02, True), (0.03, True)]


def test_an_idle_loop_has_no_timer_running(loop):
    before = qt_timers()
    loop.run_until_complete(asyncio.sleep(0.001))
    assert qt_timers() <= before


def test_a_task_that_never_rests_starves_neither_qt_nor_timers(loop):
    async def main():
        seen = set()
        QTimer.singleShot(1, lambda: seen.add("qt"))
        loop.call_later(0.001, seen.add, "asyncio")
        while len(seen) < 2:
            await asyncio.sleep(0)
        return seen

    assert loop.run_until_complete(main()) == {"qt", "asyncio"}


def test_threads_timeouts_and_context_work(loop):
    name = contextvars.ContextVar("name")

    async def main():
        name.set("till")
        with pytest.raises(TimeoutError):
            async with asyncio.timeout(0.001):
                await asyncio.Event().wait()
        return await asyncio.to_thread(name.get)

    assert loop.run_until_complete(main()) == "till"


def test_a_failing_callback_is_reported_and_the_next_still_runs(loop):
    errors = []
    loop.set_exception_handler(lambda _, context: errors.append(type(context["exception"])))
    loop.call_soon(int, "x")
    assert loop.run_until_complete(asyncio.sleep(0, "next")) == "next"
    assert errors == [ValueError]


def test_a_nested_qt_loop_inside_a_task_delays_other_tasks_but_does_not_break_them(loop):
    async def main():
        other = asyncio.create_task(asyncio.sleep(0.001, "unharmed"))
        nested = QEventLoop()
        QTimer.singleShot(20, nested.quit)
        nested.exec()
        return await other

    assert loop.run_until_complete(main()) == "unharmed"


def test_tasks_go_on_under_a_nested_qt_loop_outside_any_task(loop):
    async def main():
        nested = QEventLoop()
        loop.call_soon(nested.exec)
        await asyncio.sleep(0.001)
        assert nested.isRunning()
        nested.quit()

    loop.run_until_complete(main())


def test_tasks_wait_while_the_loop_is_stopped_even_if_qt_turns(loop, qtbot):
    task = loop.create_task(asyncio.sleep(0.001, "unharmed"))
    qtbot.wait(10)
    assert not task.done()
    assert loop.run_until_complete(task) == "unharmed"


def test_the_practice_server_and_the_listener_work_on_it(loop):
    async def main():
        async with PracticeAbly() as ably, connected(ably, token=True) as heard:
            await heard.hears()
            ably.drop()
            await heard.hears()
            return len(heard.requests)

    assert loop.run_until_complete(main()) == 2
