"""Where one type of data is: files, or a database and a query."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QFileDialog, QPlainTextEdit, QWidget

from app.core.errors import SettingsError
from app.core.readings import DataType
from app.system.keys import Key
from app.ui import theme, widgets
from app.ui.setup.controls import Choice, action, field, line
from app.ui.setup.draft import Draft, Table
from app.ui.setup.secret import SecretBox

_SOURCE_KINDS = {"path": "Exported files", "sqlite": "SQLite database", "odbc": "ODBC database"}
_MISSING = {
    "path": "Choose a file or folder",
    "sqlite": "Choose the database file",
    "odbc": "Enter the connection",
}


class SourceLocation(QWidget):
    edited = Signal()
    # The person has asked for it to be read.
    asked = Signal()

    def __init__(self, draft: Draft, kind: DataType, start: Table, *, wanted: bool) -> None:
        super().__init__()
        # A file dialog that starts on a dead share hangs, so it starts only where reading worked.
        self.reachable: Path | None = None
        way = next((way for way in _SOURCE_KINDS if start.get(way)), "path" if wanted else None)
        ways = [*((caption, way) for way, caption in _SOURCE_KINDS.items()), ("Not sent", "")]
        self.way = Choice("Source", ways, way or "")
        self.way.setFixedWidth(self.fontMetrics().horizontalAdvance(_SOURCE_KINDS["sqlite"]) + 48)
        self.boxes = {
            "path": line("File or folder", start.get("path"), "CSV, Excel or DBF"),
            "sqlite": line("Database file", start.get("sqlite")),
            "odbc": line("Connection", start.get("odbc"), "DSN=POS;UID=reports"),
        }
        self.password = SecretBox(draft, Key.ODBC, "Password", "If it needs one")
        self.forget = action("Forget", self._forget, "Forget the stored password")
        self.query = QPlainTextEdit(str(start.get("query") or ""))
        self.query.setAccessibleName("Query")
        self.query.setPlaceholderText(f"SELECT * FROM {kind.section}")
        self.query.setTabChangesFocus(True)
        self.query.setStyleSheet(
            f"QPlainTextEdit {{ background: palette(base); border-radius: 6px; padding: 1px 3px;"
            f" border-color: {theme.colour('edge').name()}; }}"
            "QPlainTextEdit:focus { border-color: palette(link); }"
        )
        self.query.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.query.setFixedHeight(self.query.fontMetrics().lineSpacing() * 3 + 14)
        self.pick_file = action("File…", lambda: self._pick("path"), "Choose a file")
        self.pick_folder = action(
            "Folder…", lambda: self._pick("path", folder=True), "Choose a folder"
        )
        self.pick_database = action("File…", lambda: self._pick("sqlite"), "Choose the database")
        self.read_files = action("Read", self.asked.emit, "Read the files")
        self.read_query = action("Read", self.asked.emit, "Run the query")
        path, sqlite, odbc = self.boxes.values()
        self._parts = {
            field(path, "", self.pick_file, self.pick_folder, self.read_files): {"path"},
            field(sqlite, "", self.pick_database): {"sqlite"},
            field(odbc): {"odbc"},
            field(self.password, "", self.forget): {"odbc"},
        }
        top = widgets.row(spacing=12)
        top.addWidget(field(self.way), 0, Qt.AlignmentFlag.AlignLeft)
        for part in self._parts:
            top.addWidget(part, 1)
        query = field(self.query, "", widgets.column(None, self.read_query))
        self._parts[query] = {"sqlite", "odbc"}
        self.setLayout(widgets.column(top, query))
        self.refresh()
        self.way.activated.connect(self.refresh)
        self.way.activated.connect(self.edited)
        self.password.looked_up.connect(self.refresh)
        self.query.textChanged.connect(self.edited)
        for box in (*self.boxes.values(), self.password):
            box.textEdited.connect(self.edited)

    def values(self) -> Table:
        """Empty if this type is not sent."""
        if not (way := self.way.currentData()):
            return {}
        text = self.boxes[way].text().strip()
        # Explorer's "Copy as path" adds quotes.
        text = text if way == "odbc" else text.strip('"')
        query = None if way == "path" else self.query.toPlainText()
        return {**dict.fromkeys(_SOURCE_KINDS), way: text, "query": query}

    def check(self) -> None:
        way, values = self.way.currentData(), self.values()
        if way and not values[way]:
            raise SettingsError(f"{_MISSING[way]}, or set Source to “Not sent”.")
        if way and way != "path" and not values["query"].strip():
            raise SettingsError("Enter a query: a plain SELECT. The app adds the dates to it.")

    def refresh(self) -> None:
        for part, ways in self._parts.items():
            part.setVisible(self.way.currentData() in ways)
        self.password.refresh()
        self.forget.setVisible(self.password.is_stored)

    def _forget(self) -> None:
        self.password.forget()
        self.edited.emit()

    def _pick(self, way: str, *, folder: bool = False) -> None:
        start = self.reachable.parent if self.reachable else Path.home()
        dialog = QFileDialog(self, f"Choose a {'folder' if folder else 'file'}", str(start))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        modes = QFileDialog.FileMode
        dialog.setFileMode(modes.Directory if folder else modes.ExistingFile)
        dialog.fileSelected.connect(lambda chosen: self._picked(way, chosen))
        dialog.open()

    def _picked(self, way: str, chosen: str) -> None:
        self.boxes[way].setText(str(Path(chosen)))
        self.edited.emit()
        if way == "path" or self.query.toPlainText().strip():
            self.asked.emit()
        else:
            self.query.setFocus()
