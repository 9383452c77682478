"""Where one store's settings, journal and logs are kept."""

import os
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import platformdirs

HOME_VARIABLE = "POS_CATCHUP_HOME"


@dataclass(frozen=True, slots=True)
class Home:
    folder: Path
    is_default: bool = False

    @classmethod
    def find(cls, given: Path | None = None) -> "Home":
        default = platformdirs.user_data_path("POSCatchup", appauthor=False).resolve()
        folder = Path(given or os.environ.get(HOME_VARIABLE) or default).expanduser().resolve()
        return cls(folder, is_default=folder == default)

    @property
    def name(self) -> str:
        """Tells this home's keys and start-up entry from another's."""
        if self.is_default:
            return "POS Catchup"
        return f"POS Catchup {_short_hash(os.path.normcase(self.folder))}"

    @property
    def config(self) -> Path:
        return self.folder / "config.toml"

    @property
    def logs(self) -> Path:
        return self.folder / "logs"

    @property
    def cache(self) -> Path:
        return self.folder / "cache"

    def journal(self, store: str, base_url: str) -> Path:
        """Each store and server has its own, so that neither inherits another's work."""
        file = self.folder / f"journal-{store}-{_short_hash(base_url.lower())}.sqlite3"
        # Version 0.1.0 named the journal after the store ID as it was typed, capitals included.
        # Windows finds it under either name; other systems need this search.
        journals = sorted(self.folder.glob("journal-*.sqlite3"))
        alike = [other for other in journals if other.name.lower() == file.name.lower()]
        return file if file in alike or not alike else alike[0]


def _short_hash(text: str) -> str:
    return sha256(os.fsencode(text)).hexdigest()[:8]
