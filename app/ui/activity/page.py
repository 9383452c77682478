"""Every request, newest first, beside the days of the one that is chosen."""

import contextlib

from PySide6.QtWidgets import QLineEdit, QTableWidgetItem, QWidget

from app.core.errors import AppError
from app.engine.service import Overview, RequestView, Service
from app.ui import formatting, widgets
from app.ui.activity.detail import Detail
from app.ui.activity.entry import EntryDelegate, entry_height, origin_text
from app.ui.activity.table import LazyTable
from app.ui.day_picker import read_day, read_day_without_year

TYPING_MS = 150


class ActivityPage(QWidget):
    """Until a person chooses a request, the newest is shown."""

    def __init__(self, service: Service) -> None:
        super().__init__()
        self._service = service
        self._chosen: RequestView | None = None
        self._counted: tuple[object, int] = (None, 0)
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search for a day (Jan 12) or an ID")
        self.search.setAccessibleName("Search")
        self.search.setClearButtonEnabled(True)
        self.search.setMaxLength(200)
        typing = widgets.single_shot_timer(self, TYPING_MS, self._searched)
        self.search.textChanged.connect(lambda: typing.start())

        self.list = LazyTable("Requests", 1, self._fetch, self._cells)
        self.list.setObjectName("requests")
        self.list.setItemDelegate(EntryDelegate(self.list, service.clock.now))
        self.list.horizontalHeader().hide()
        self.list.horizontalHeader().setStretchLastSection(True)
        self.list.verticalHeader().setDefaultSectionSize(entry_height(self.fontMetrics()))
        self.list.picked.connect(self._pick)
        self.list.verticalScrollBar().valueChanged.connect(self._mark)
        side = widgets.card(self.search, self.list, margin=8)
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 30 + 50)

        self.detail = Detail(service)
        self.detail.days.picked.connect(lambda: self._pick(self.detail.request))
        self.empty = widgets.EmptyState()
        self.setLayout(widgets.row(side, self.detail, self.empty, spacing=12))

    def reveal(self, request_id: str) -> None:
        self.search.blockSignals(True)
        self.search.clear()
        self.search.blockSignals(False)
        self.list.scrollToTop()
        with contextlib.suppress(AppError):
            self._chosen = self._service.views.request(request_id)

    def refresh(self, overview: Overview | None = None) -> None:
        views = self._service.views
        self.list.show_rows(self._count())
        self.list.viewport().update()
        # A refused request never changes, and may share its ID with one that was served.
        if self._chosen and not self._chosen.refusal:
            self._chosen = views.request(self._chosen.request_id)
        request = self._chosen or self.list.rows.get(0)
        if request is None and self.list.rowCount():
            request = next(iter(self._fetch(0, 1)), None)
        self.empty.setVisible(request is None)
        self.detail.setVisible(request is not None)
        if request:
            self.detail.show_request(request)
        elif self._search_text:
            self.empty.say("Nothing matches", "Try part of an ID, a type, or a day.")
        else:
            detail = "When BuyerKiosk asks for missing days, or you resync some, they appear here."
            self.empty.say("No activity yet", detail)
        self._mark()

    @property
    def _search_text(self) -> str:
        """A day is searched for as the journal writes it."""
        text = self.search.text().strip()
        day = read_day(text) or read_day_without_year(text, self._service.today)
        return day.isoformat() if day else text

    def _count(self) -> int:
        """Counting reads the whole log, so it is redone only for a new request, or each minute."""
        views = self._service.views
        newest = [(request.request_id, request.received_at) for request in views.requests(limit=1)]
        basis = (self._search_text, newest, self._service.clock.now() // 60)
        if basis != self._counted[0]:
            self._counted = basis, views.request_count(self._search_text)
        return self._counted[1]

    def _fetch(self, offset: int, limit: int) -> list[RequestView]:
        return self._service.views.requests(self._search_text, offset, limit)

    def _cells(self, request: RequestView) -> list[QTableWidgetItem]:
        """The delegate draws the entry; this text is for a screen reader."""
        origin = origin_text(request, self._service.clock.now())
        return [
            QTableWidgetItem(
                f"{formatting.request_title(request)}. {origin}. {request.result_in_days}"
            )
        ]

    def _mark(self) -> None:
        shown = self.detail.request
        key = shown and (shown.request_id, shown.refusal)
        rows = (row for row, r in self.list.rows.items() if (r.request_id, r.refusal) == key)
        self.list.mark(next(rows, None))

    def _pick(self, request: RequestView | None) -> None:
        self._chosen = request
        if request:
            self.detail.show_request(request)

    def _searched(self) -> None:
        self._chosen = None
        self.list.scrollToTop()
        with contextlib.suppress(AppError):
            self.refresh()
