"""What a page or the tray may ask the controller to do, without importing it."""

from collections.abc import Collection
from datetime import date
from typing import Protocol

from app.core.readings import DataType
from app.system.keys import Key


class Navigation(Protocol):
    def open_window(self, request_id: str | None = None) -> None: ...

    def open_attention(self) -> None: ...

    def check_now(self) -> None: ...

    def open_resync(
        self, span: tuple[date, date] | None = None, types: Collection[DataType] = ()
    ) -> None: ...

    def open_settings(self, focus: Key | DataType | None = None) -> None: ...

    def toggle_pause(self) -> None: ...

    def ask_to_quit(self) -> None: ...
