"""The box for a key or password. It only ever holds what was typed, never what is stored."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit

from app.core.errors import KeyStoreError, Problem
from app.system.keys import Key
from app.ui import tasks
from app.ui.setup.draft import Draft


class SecretBox(QLineEdit):
    # The keyring has answered, or has failed to.
    looked_up = Signal()

    def __init__(self, draft: Draft, key: Key, name: str, example: str) -> None:
        super().__init__()
        self._draft, self._key, self._example = draft, key, example
        self.is_stored = False
        self.trouble: Problem | None = None
        self.setAccessibleName(name)
        self.setEchoMode(QLineEdit.EchoMode.Password)
        self.textEdited.connect(self._note)
        self.refresh()
        self.lookup = tasks.run(self, self._look_up())

    def forget(self) -> None:
        """Have the stored key removed on saving."""
        self._draft.typed[self._key] = None
        self.refresh()

    def refresh(self) -> None:
        """Show the draft, which another box for the same key may have changed."""
        typed = self._draft.typed.get(self._key, "")
        if self.text() != (typed or ""):
            self.setText(typed or "")
        kept = self.is_stored and typed is not None
        self.setPlaceholderText("Stored. Type here to replace it." if kept else self._example)

    def _note(self, typed: str) -> None:
        self._draft.typed[self._key] = typed
        self.refresh()

    async def _look_up(self) -> None:
        try:
            self.is_stored = bool(await self._draft.stored(self._key))
        except KeyStoreError as error:
            self.trouble = error.problem
        self.refresh()
        self.looked_up.emit()
