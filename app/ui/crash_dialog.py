"""Shows a fault of the app's own, ready to be passed to support."""

from PySide6.QtWidgets import QApplication

from app.ui import dialogs, widgets


class CrashDialog(dialogs.Dialog):
    def __init__(self, details: str, *, fatal: bool) -> None:
        super().__init__(None)
        self.details = widgets.text_box("Details")
        self.details.setPlainText(details)
        self.copy = dialogs.button("Copy", self._copy, primary=True)
        outlook = "has to close" if fatal else "is still running"
        advice = f"POS Catchup {outlook}. Please copy these details and send them to support."
        self.setLayout(
            widgets.column(
                widgets.heading("Something went wrong"),
                widgets.label(advice),
                self.details,
                widgets.row(None, self.copy, dialogs.button("Close", self.reject)),
                spacing=12,
                margin=20,
            )
        )
        self.resize(620, 400)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())
        self.copy.setText("Copied")
