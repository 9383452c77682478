"""One request: its days and types, their totals and notes, and what can be done with it."""

import asyncio
import re
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFrame, QHeaderView, QTableWidgetItem

from app.core.day_status import matches_close
from app.core.outcomes import State
from app.core.readings import DataType
from app.core.text import day_text, money
from app.core.totals import Totals
from app.engine.service import JobView, RequestView, Service
from app.ui import dialogs, formatting, tasks, widgets
from app.ui.activity.entry import origin_text
from app.ui.activity.table import LazyTable
from app.ui.theme import Tone, color

SLICE = 400
# Each heading, and the widest text expected under it.
_COLUMNS = {
    "Day": "May 30, 2000",
    "Type": "Earliest date",
    "Result": "",
    "Lines": "0,000",
    "Amount": "$000,000.00",
    "Close": "✓ Matches",
}
_FIRST_FIGURE = 3


class Detail(QFrame):
    def __init__(self, service: Service) -> None:
        super().__init__()
        self.setProperty("card", True)
        self.request: RequestView | None = None
        self._service = service
        self._summing: asyncio.Task[None] | None = None
        self.title = widgets.heading(scale=1.15)
        self.about = widgets.label(tone=Tone.MUTED, selectable=True)
        self.result = widgets.label()
        self.totals = widgets.label(tone=Tone.MUTED)
        self.progress = widgets.progress_bar("Progress")
        self.days = LazyTable("Days", len(_COLUMNS), self._fetch, _cells)
        self._lay_out_days()
        self.notes = widgets.text_box("Notes")
        self.notes.setFixedHeight(self.fontMetrics().lineSpacing() * 3 + 12)
        self._retry = dialogs.button("Try again", lambda: service.retry(self._id))
        self._cancel = dialogs.button("Stop sending", self._ask_to_cancel)
        self._copy = dialogs.button("Copy ID", self._copy_id)
        self._export = dialogs.button("Export CSV…", self._ask_to_export)
        top = widgets.column(self.title, self.about, self.result, self.totals, spacing=1)
        buttons = widgets.row(self._retry, self._cancel, None, self._copy, self._export)
        layout = widgets.column(top, self.progress, self.days, self.notes, None, buttons, margin=12)
        layout.setStretchFactor(self.days, 1000)
        self.setLayout(layout)

    def _lay_out_days(self) -> None:
        self.days.setObjectName("days")
        self.days.setTextElideMode(Qt.TextElideMode.ElideRight)
        metrics = self.fontMetrics()
        self.days.verticalHeader().setDefaultSectionSize(metrics.height() + 6)
        for column, (name, widest) in enumerate(_COLUMNS.items()):
            self.days.setHorizontalHeaderItem(column, _cell(column, name))
            self.days.setColumnWidth(column, metrics.horizontalAdvance(widest) + 20)
        self.days.horizontalHeader().setSectionResizeMode(2, QHeaderView.ResizeMode.Stretch)
        self.days.picked.connect(self._show_notes)

    def show_request(self, request: RequestView) -> None:
        old, self.request = self.request, request
        if old is None or (old.request_id, old.refusal) != (request.request_id, request.refusal):
            self.days.show_rows(0)
            self.days.scrollToTop()
        self.title.setText(formatting.request_title(request))
        about = [origin_text(request, self._service.clock.now()), widgets.shorten(self._id, 44)]
        self.about.setText("\n".join(["  ·  ".join(about), *request.notes]))
        widgets.set_text(
            self.result, request.refusal or request.result_in_days, formatting.request_tone(request)
        )
        self.progress.setVisible(request.sending)
        self.progress.setRange(0, max(request.total, 1))
        self.progress.setValue(request.done)
        self.days.setVisible(bool(request.total))
        self.days.show_rows(request.total)
        self._export.setVisible(bool(request.total))
        self._retry.setVisible(not (request.complete or request.sending or request.refusal))
        self._cancel.setVisible(request.unfinished)
        if chosen := self.days.selectedRanges():
            if job := self.days.rows.get(chosen[0].topRow()):
                self._show_notes(job)
        else:
            self.notes.hide()
        if request != old:
            self.totals.hide()
            if self._summing:
                self._summing.cancel()
            if request.total and not request.sending:
                self._summing = tasks.run(self, self._sum(request), lambda _: None)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.isVisible():
            self.days.redraw()
        super().changeEvent(event)

    @property
    def _id(self) -> str:
        return self.request.request_id if self.request else ""

    def _fetch(self, offset: int, limit: int) -> list[JobView]:
        return self._service.views.jobs(self._id, offset, limit)

    def _show_notes(self, job: JobView) -> None:
        lines = formatting.remarks(job.outcome)
        if (comparison := job.outcome.comparison) and not comparison.holds_day:
            lines.append(str(comparison))
        text = "\n".join(lines)
        if text and self.notes.isHidden():
            # The notes take their room from the table, which may push the chosen row out of it.
            QTimer.singleShot(0, self, lambda: self.days.scrollTo(self.days.currentIndex()))
        self.notes.setVisible(bool(text))
        if text != self.notes.toPlainText():
            self.notes.setPlainText(text)

    async def _jobs(self, request: RequestView) -> AsyncIterator[JobView]:
        """In slices, between which the window and the uploads go on."""
        for offset in range(0, request.total, SLICE):
            await tasks.yield_to_qt()
            for job in self._service.views.jobs(request.request_id, offset, SLICE):
                yield job

    async def _sum(self, request: RequestView) -> None:
        sums: dict[DataType, Totals] = {}
        async for job in self._jobs(request):
            totals = job.outcome.totals
            if job.kind and totals and job.outcome.state in (State.SENT, State.PARTIAL):
                sums[job.kind] = sums.get(job.kind, Totals()) + totals
        parts = [f"{k.label} {formatting.amount_text(k, sums[k])}" for k in DataType if k in sums]
        self.totals.setText("  ·  ".join(parts))
        self.totals.setVisible(bool(parts))

    def _copy_id(self) -> None:
        QApplication.clipboard().setText(self._id)
        widgets.acknowledge(self._copy, "Copied")

    def _ask_to_cancel(self) -> None:
        dialogs.confirm(
            self.window(),
            f"Stop sending {self.title.text()}?",
            "What has been sent stays with BuyerKiosk. The rest is left until someone asks again.",
            "Stop sending",
            partial(self._service.cancel, self._id),
            no="Keep sending",
        )

    def _ask_to_export(self) -> None:
        request = self.request
        assert request
        name = re.sub(r"[^A-Za-z0-9_-]+", "_", request.request_id)[:80]
        dialogs.save_as(
            self.window(),
            "Export as CSV",
            f"{name}.csv",
            lambda file: tasks.run(self, self._write(request, file)),
        )

    async def _write(self, request: RequestView, file: Path) -> None:
        jobs = [job async for job in self._jobs(request)]
        await self._service.export_csv(file, request.request_id, jobs)
        widgets.acknowledge(self._export, "Saved")


def _cell(column: int, text: str) -> QTableWidgetItem:
    cell = QTableWidgetItem(text)
    side = Qt.AlignmentFlag.AlignRight if column >= _FIRST_FIGURE else Qt.AlignmentFlag.AlignLeft
    cell.setTextAlignment(side | Qt.AlignmentFlag.AlignVCenter)
    return cell


def _cells(job: JobView) -> list[QTableWidgetItem]:
    outcome, figures = job.outcome, ["", "", ""]
    if (totals := outcome.totals) and job.kind is DataType.DAILY_CLOSE:
        figures[1] = money(totals.value)
    elif totals:
        amount = totals.cost if job.kind is DataType.BUYS else totals.value
        figures[:2] = f"{totals.lines:,}", money(amount)
    matches = matches_close(outcome.comparison)
    figures[2] = {True: "✓ Matches", False: "≠ Differs", None: ""}[matches]
    result = outcome.state.label
    texts = [day_text(job.day) if job.day else "", job.label, result, *figures]
    cells = [_cell(column, text) for column, text in enumerate(texts)]
    cells[2].setForeground(color(formatting.TONES[outcome.state]))
    cells[-1].setForeground(color(Tone.GOOD if matches else Tone.BAD))
    return cells
