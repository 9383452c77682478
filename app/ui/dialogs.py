"""Dialogs, message boxes, and the button that shows its errors in one.

No dialog is ever run with exec(): its nested event loop would stall the uploads.
"""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QPushButton,
    QWidget,
)

from app.core.errors import AppError
from app.ui.formatting import remedy_text
from app.ui.theme import follow_system
from app.ui.widgets import APP_NAME, column, heading, label, row


def button(
    text: str, on_click: Callable[[], object] | None = None, *, primary: bool = False
) -> QPushButton:
    """An AppError from `on_click` is shown in a box. Enter presses a dialog's primary button."""
    made = QPushButton(text.replace("&", "&&"))
    made.setProperty("primary", primary)
    made.setDefault(primary)

    def clicked() -> None:
        assert on_click
        with showing_errors(made.window()):
            on_click()

    if on_click:
        made.clicked.connect(clicked)
    return made


def make_primary(chosen: QPushButton, *, instead_of: QPushButton) -> None:
    for each in (instead_of, chosen):
        each.setProperty("primary", each is chosen)
        each.setDefault(each is chosen)
        each.style().unpolish(each)
        each.style().polish(each)
    chosen.setFocus()


class Dialog(QDialog):
    """It is deleted when it closes, which also ends its `run` tasks."""

    def __init__(self, parent: QWidget | None, title: str = APP_NAME) -> None:
        follow_system()
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        # With no parent, this connection is all that keeps Python from collecting the dialog.
        self.finished.connect(lambda: self.deleteLater())


class Notice(Dialog):
    def __init__(self, parent: QWidget | None, title: str, detail: str, yes: str, no: str) -> None:
        super().__init__(parent)
        self.title = heading(title, 1.15)
        self.detail = label(detail, selectable=True)
        self.yes = button(yes, self.accept, primary=True)
        self.no = button(no, self.reject)
        buttons = row(None, self.yes, self.no)
        self.setLayout(column(self.title, self.detail, None, buttons, spacing=12, margin=20))
        self.detail.setVisible(bool(detail))
        self.no.setVisible(bool(no))
        self.setFixedSize(440, self.heightForWidth(440))
        self.open()


def inform(parent: QWidget | None, title: str, detail: str = "") -> Notice:
    return Notice(parent, title, detail, "OK", "")


def confirm(
    parent: QWidget | None,
    title: str,
    detail: str,
    yes: str,
    on_yes: Callable[[], object],
    *,
    no: str = "Cancel",
    cautious: bool = False,
) -> Notice:
    """In a `cautious` box, Enter says no. A barcode scanner ends each scan with Enter."""

    def accepted() -> None:
        with showing_errors(parent):
            on_yes()

    notice = Notice(parent, title, detail, yes, no)
    notice.accepted.connect(accepted)
    if cautious:
        make_primary(notice.no, instead_of=notice.yes)
    return notice


@contextlib.contextmanager
def showing_errors(parent: QWidget | None) -> Iterator[None]:
    try:
        yield
    except AppError as error:
        inform(parent, error.problem.title, remedy_text(error.problem))


def save_as(
    parent: QWidget, title: str, name: str, on_chosen: Callable[[Path], object]
) -> QFileDialog:
    from platformdirs import user_documents_path

    suffix = Path(name).suffix[1:]
    dialog = QFileDialog(parent, title, str(user_documents_path()), f"*.{suffix}")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.fileSelected.connect(lambda file: on_chosen(Path(file)))
    dialog.open()
    return dialog
