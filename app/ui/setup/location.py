"""Where one type of data is: files, or a database and a query."""

import asyncio
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QWidget

from app.core.errors import SettingsError, SourceError
from app.core.readings import DataType
from app.core.text import count, plain
from app.system.keys import Key
from app.ui import tasks, theme, widgets
from app.ui.setup.controls import Choice, Status, action, group, hint, line
from app.ui.setup.draft import Draft, Table
from app.ui.setup.secret import SecretBox
from app.ui.theme import Tone

_FILE_QUERY = "file_query"
# Each way to read a source, with its words and the setting that holds its place.
_WAYS = {
    "path": ("Exported files", "path"),
    _FILE_QUERY: ("Files, with a query", "path"),
    "sqlite": ("SQLite database", "sqlite"),
    "odbc": ("ODBC database", "odbc"),
}
_HOLDS = {
    DataType.SALES: "A row for each item sold",
    DataType.BUYS: "A row for each item bought from a customer",
    DataType.DAILY_CLOSE: "The register's end-of-day report: a Z report or an S-File",
}
_MISSING = {
    "path": "choose a file or folder",
    "sqlite": "choose the database file",
    "odbc": "enter the connection",
}


class SourceLocation(QWidget):
    edited = Signal()
    # The person has asked for it to be opened, so what it holds may have changed.
    asked = Signal()

    def __init__(self, draft: Draft, kind: DataType, *, wanted: bool) -> None:
        super().__init__()
        self._draft, self._kind = draft, kind
        self.testing: asyncio.Task[None] | None = None
        self.status = Status()
        start = draft.source_start(kind)
        way = next((place for place in _MISSING if start.get(place)), "path" if wanted else "")
        if way == "path" and str(start.get("query") or "").strip():
            way = _FILE_QUERY
        ways = [*((words, way) for way, (words, _) in _WAYS.items()), ("Not sent", "")]
        self.way = Choice(f"{kind.label}: source", ways, way)
        self.way.setFixedWidth(self.fontMetrics().horizontalAdvance(_WAYS[_FILE_QUERY][0]) + 48)
        self.boxes = {
            "path": line(f"{kind.label}: file or folder", start.get("path"), "File or folder"),
            "sqlite": line(f"{kind.label}: database file", start.get("sqlite"), "Database file"),
            "odbc": line(f"{kind.label}: connection", start.get("odbc"), "DSN=POS;UID=reports"),
        }
        self.password = SecretBox(draft, Key.ODBC, "Password", "Password, if it needs one")
        self.forget = action("Forget", self._forget, "Forget the stored password")
        self.query = QPlainTextEdit(str(start.get("query") or ""))
        self.query.setAccessibleName(f"{kind.label}: query")
        self.query.setPlaceholderText(f"SELECT * FROM {kind.section}")
        self.query.setTabChangesFocus(True)
        self.query.setStyleSheet(
            f"QPlainTextEdit {{ background: palette(base); border-radius: 6px; padding: 1px 3px;"
            f" border-color: {theme.color('edge').name()}; }}"
            "QPlainTextEdit:focus { border-color: palette(link); }"
        )
        self.query.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.query.setFixedHeight(self.query.fontMetrics().lineSpacing() * 3 + 14)
        self.pick_file = action("File…", lambda: self._pick("path"), "Choose a file")
        self.pick_folder = action(
            "Folder…", lambda: self._pick("path", folder=True), "Choose a folder"
        )
        self.pick_database = action("File…", lambda: self._pick("sqlite"), "Choose the database")
        self.test_button = action("Test", self.test, f"Test the source of the {kind.label.lower()}")
        path, sqlite, odbc = self.boxes.values()
        self._parts: dict[QWidget, set[str]] = {
            group(widgets.row(path, self.pick_folder, self.pick_file)): {"path", _FILE_QUERY},
            group(widgets.row(sqlite, self.pick_database)): {"sqlite"},
            group(widgets.row(odbc, self.password, self.forget)): {"odbc"},
        }
        place = widgets.row(self.way)
        for part in self._parts:
            place.addWidget(part, 1)
        place.addWidget(self.test_button)
        place.addStretch()
        self._parts |= {self.test_button: set(_WAYS), self.query: _WAYS.keys() - {"path"}}
        title = widgets.row(widgets.heading(kind.label, 1, wrap=False))
        title.addWidget(hint(_HOLDS[kind]), 1)
        self.setLayout(widgets.column(title, place, self.query, self.status, spacing=4))
        self.refresh()
        self.way.picked.connect(self.refresh)
        self.way.picked.connect(self.edited)
        self.edited.connect(self.forget_test)
        self.password.looked_up.connect(self.refresh)
        self.query.textChanged.connect(self.edited)
        for box in (*self.boxes.values(), self.password):
            box.textEdited.connect(self.edited)

    def values(self) -> Table:
        """Empty if this type is not sent."""
        if not (way := self.way.currentData()):
            return {}
        place = _WAYS[way][1]
        text = self.boxes[place].text().strip()
        # Explorer's "Copy as path" adds quotes.
        text = text if way == "odbc" else text.strip('"')
        query = None if way == "path" else self.query.toPlainText()
        return {**dict.fromkeys(_MISSING), place: text, "query": query}

    def check(self) -> None:
        if not (values := self.values()):
            return
        label, place = self._kind.label, _WAYS[self.way.currentData()][1]
        if not values[place]:
            raise SettingsError(f"{label}: {_MISSING[place]}, or set the source to “Not sent”.")
        if values["query"] is not None and not values["query"].strip():
            raise SettingsError(f"{label}: enter a query, a plain SELECT. The app adds the dates.")

    def test(self) -> None:
        """Opens the source. Only this may take a stored password to a new connection."""
        self.forget_test()
        self.asked.emit()
        self.status.say("Opening", Tone.BUSY)
        self.testing = tasks.run(self, self._open(), self.status.fail)

    def forget_test(self) -> None:
        if self.testing:
            self.testing.cancel()
        self.testing = None
        self.status.clear()

    async def _open(self) -> None:
        self.check()
        settings = self._draft.settings(self._kind.section)
        self._draft.allow(Key.ODBC, settings)
        sample = await (await self._draft.data(settings)).sample(self._kind)
        # A problem with the columns is left for the review, whose proposals may fix it.
        if sample.problem and not sample.headers:
            raise SourceError(sample.problem)
        source = settings.sources[self._kind]
        self._draft.reachable = source.path or source.sqlite or self._draft.reachable
        what = count(
            len(sample.headers), "field" if self._kind is DataType.DAILY_CLOSE else "column"
        )
        where = "The query" if source.query else plain(sample.file, 80)
        self.status.say(f"{where} has {what}.", Tone.GOOD)

    def refresh(self) -> None:
        for part, ways in self._parts.items():
            part.setVisible(self.way.currentData() in ways)
        self.password.refresh()
        self.forget.setVisible(self.password.is_stored)

    def _forget(self) -> None:
        self.password.forget()
        self.edited.emit()

    def _pick(self, way: str, *, folder: bool = False) -> None:
        start = self._draft.reachable.parent if self._draft.reachable else Path.home()
        dialog = QFileDialog(self, f"Choose a {'folder' if folder else 'file'}", str(start))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        modes = QFileDialog.FileMode
        dialog.setFileMode(modes.Directory if folder else modes.ExistingFile)
        dialog.fileSelected.connect(lambda chosen: self._picked(way, chosen))
        dialog.open()

    def _picked(self, way: str, chosen: str) -> None:
        self.boxes[way].setText(str(Path(chosen)))
        self.edited.emit()
        if self.way.currentData() == "path" or self.query.toPlainText().strip():
            self.test()
        else:
            self.query.setFocus()
