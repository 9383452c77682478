"""Suggestions for the daily close."""

from collections.abc import Mapping, Sequence
from datetime import date, tzinfo

from app.core.errors import Setting
from app.core.prepare import outcome_of, prepare
from app.core.readings import Close, Conflict, DataType
from app.core.settings import CloseSettings
from app.core.suggestions import SourceSuggestions
from app.core.totals import Totals
from app.sources.closes.labels import names_session
from app.sources.closes.registers import RegisterClose, register_in_name
from app.sources.opening import reader_for
from app.sources.source import Excerpt
from app.sources.suggest.close_fields import propose_close_fields
from app.sources.suggest.draft import Draft
from app.sources.suggest.read_excerpts import RecentDays, read_excerpts

_KIND = DataType.DAILY_CLOSE


class RecentCloses:
    def __init__(self, draft: Draft[CloseSettings], excerpts: Sequence[Excerpt], zone: tzinfo):
        """`draft` has its date settings already."""
        self._draft = draft
        self._excerpts = excerpts
        self._zone = zone
        recent = self._read(draft.settings)
        separate = [
            day
            for day, found in recent.readings.items()
            if isinstance(found, Conflict) and found.problem.setting is Setting.CLOSES_ADD_UP
        ]
        self.by_day = _closes(recent)
        # Each day's sum, where days have several closes that do not name their registers. They
        # could be a midday reading and the day's close, so only the sales can justify the sum.
        self.if_added_up: dict[date, Close] = {}
        if separate and "add_up" not in draft.given.model_fields_set:
            self.if_added_up = _closes(
                self._read(draft.settings.model_copy(update={"add_up": True}))
            )
            # A session may be a drawer, or a shift whose figures run on from the one before.
            sessions = {h for excerpt in excerpts for h in excerpt.headers if names_session(h)}
            by_drawer = all("drawer" in header.lower() for header in sessions)
            if all(_name_their_registers(recent.parts[d], by_drawer=by_drawer) for d in separate):
                self.add_up("Each register has a close of its own.")

    def add_up(self, why: str) -> None:
        self._draft.propose(("add_up",), True, why)
        self.by_day, self.if_added_up = self.if_added_up, {}

    def suggestions(self, sales: Mapping[date, Totals]) -> SourceSuggestions:
        """`sales` has the totals of the recent days whose sales would go."""
        propose_close_fields(self._draft, self.by_day, sales)
        settings = self._draft.settings
        recent = self._read(settings)
        readings = recent.readings.items()
        outcomes = [outcome_of(prepare(_KIND, day, found, settings)) for day, found in readings]
        return SourceSuggestions(
            settings,
            self._draft.proposals,
            problems=[*recent.problems, *(o.problem for o in outcomes if o.problem)],
            days=len(readings),
            days_with_close=len(self.by_day),
        )

    def _read(self, settings: CloseSettings) -> RecentDays:
        return read_excerpts(reader_for(_KIND, settings, self._zone), self._excerpts)


def _closes(recent: RecentDays) -> dict[date, Close]:
    return {day: found for day, found in recent.readings.items() if isinstance(found, Close)}


def _name_their_registers(parts: Sequence[object], *, by_drawer: bool) -> bool:
    closes = [part for part in parts if isinstance(part, RegisterClose)]
    names = {close.register or register_in_name(close.place) for close in closes}
    drawers = {close.session for close in closes if by_drawer}
    return len(names - {""}) > 1 or len(drawers - {""}) > 1
