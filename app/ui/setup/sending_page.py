"""What the app sends unasked, and when it starts."""

from pydantic import TypeAdapter
from PySide6.QtCore import QDate
from PySide6.QtWidgets import QButtonGroup, QDateEdit

from app.core.errors import SettingsError
from app.core.readings import FIRST_REAL_DAY
from app.system import autostart
from app.ui import widgets
from app.ui.setup.controls import More, group, hint, option, tick
from app.ui.setup.draft import Draft, Table
from app.ui.setup.page import Page

_INDENT = 22


class SendingPage(Page):
    def __init__(self, draft: Draft, *, demo: bool) -> None:
        super().__init__(draft, "Sending")
        start = draft.start
        self.other_uploads = option("Yes, another program uploads each day")
        self.only_uploader = option("No, POS Catchup is the only one")
        self._answers = QButtonGroup(self)
        self._answers.addButton(self.other_uploads)
        self._answers.addButton(self.only_uploader)
        if "send_every_day" in start:
            alone = TypeAdapter(bool).validate_python(start["send_every_day"])
            (self.only_uploader if alone else self.other_uploads).setChecked(True)
        self.catch_up = tick("Catch up without being asked", start.get("auto_catchup", True))
        self.replace = tick(
            "Also send days that may be missing, without asking",
            start.get("replace_existing", False),
        )
        self._started_at_login = not demo and autostart.is_enabled(draft.service.home)
        first_run = not (draft.saved or draft.broken or demo)
        self.at_login = tick("Start when I log in", self._started_at_login or first_run)
        earliest = QDate.fromString(str(start.get("earliest_date"))[:10], "yyyy-MM-dd")
        self.own_start = tick("Tell BuyerKiosk that the data starts on", earliest.isValid())
        self.earliest = QDateEdit(earliest if earliest.isValid() else QDate.currentDate())
        self.earliest.setAccessibleName("First day of the store's data")
        self.earliest.setCalendarPopup(True)
        self.earliest.setDisplayFormat("MMM d, yyyy")
        self.earliest.setMinimumDate(QDate(FIRST_REAL_DAY.year, 1, 1))
        self.earliest.setEnabled(earliest.isValid())
        self.own_start.toggled.connect(self.earliest.setEnabled)
        never = (
            "Otherwise the app works it out from the data. BuyerKiosk never asks for earlier days, "
            "and that cannot be undone."
        )
        self.more = More(
            "More options",
            group(
                widgets.row(self.own_start, self.earliest, None),
                group(hint(never), indent=_INDENT),
                spacing=2,
            ),
            shown=earliest.isValid(),
        )
        notes = {
            self.other_uploads: "POS Catchup only fills the gaps that it leaves.",
            self.only_uploader: "POS Catchup also sends each day once it has ended.",
            self.catch_up: "Sends the days that BuyerKiosk is proved to lack, up to a year back.",
            self.replace: "This can replace another program's rows, which may hold more.",
            self.at_login: "Nothing is sent while the app is not running.",
        }
        yes, no, catch_up, replace, at_login = (
            group(box, group(hint(note), indent=_INDENT), spacing=2) for box, note in notes.items()
        )
        self.lay_out(
            "Does another program upload each day?",
            "Its rows may hold more than these exports do, so POS Catchup leaves them alone.",
            widgets.card(yes, no, spacing=8, margin=12),
            catch_up,
            replace,
            at_login,
            self.more,
            spacing=10,
        )
        at_login.setVisible(not demo)
        for box in notes:
            box.clicked.connect(self.touch)

    def values(self) -> Table:
        earliest = self.earliest.date().toString("yyyy-MM-dd")
        return {
            "auto_catchup": self.catch_up.isChecked(),
            "send_every_day": self.only_uploader.isChecked(),
            "replace_existing": self.replace.isChecked(),
            "earliest_date": earliest if self.own_start.isChecked() else None,
        }

    async def check(self) -> None:
        if not self._answers.checkedButton():
            raise SettingsError("Say whether another program uploads each day.")

    def insist_on_answer(self) -> None:
        """A settings file that is silent on the question has not answered it."""
        if self.draft.saved and "send_every_day" not in self.draft.saved.model_fields_set:
            self._answers.setExclusive(False)
            self.other_uploads.setChecked(False)
            self._answers.setExclusive(True)

    def save_start_at_login(self) -> None:
        if self.at_login.isChecked() != self._started_at_login:
            autostart.set_enabled(self.draft.service.home, self.at_login.isChecked())
