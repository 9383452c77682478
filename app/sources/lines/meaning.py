"""What a day's lines mean under the settings: which count, with what sign, and at what price."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

from app.core.combine import code_key
from app.core.text import count
from app.sources.lines import no_code
from app.sources.lines.discounts import take_line_discounts
from app.sources.lines.line_columns import DayLines, LineColumns
from app.sources.lines.marks import Marks, as_return
from app.sources.lines.other_amounts import OtherAmounts
from app.sources.lines.ticket_discounts import take_ticket_discounts


@dataclass
class LeftOut:
    rows: set[int] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def add(self, rows: set[int], why: str) -> None:
        if new := rows - self.rows:
            self.rows |= new
            self.notes.append(f"Left out {count(len(new), 'line')} {why}.")


class LineMeaning:
    def __init__(self, table: LineColumns) -> None:
        self.marks = Marks(table)
        self._table = table
        self._ignored = set(map(code_key, table.settings.ignore_codes))

    def apply(
        self,
        day: DayLines,
        faults: dict[int, str],
        shifted: Collection[int],
        uses_point: Callable[[], bool],
    ) -> LeftOut:
        """Changes the day's lines, narrows `day.counted` and adds to `faults`.

        On entry `day.counted` has every row that is a line. A line that is left out needs no
        readable figures, but a row whose cells have shifted cannot be trusted to say that it is.
        """
        trusted = set(day.counted).difference(shifted)
        marked = self.marks.find(day)
        without_code = no_code.find_lines_without_code(day) & trusted
        left_out = LeftOut()
        left_out.add(marked.skipped & trusted, "marked to be skipped")
        left_out.add(self._with_ignored_code(day) & trusted, "with an ignored code")
        if self._table.settings.no_code == "skip":
            left_out.add(without_code, "with no code")
        elif self._table.settings.no_code == "description":
            no_code.use_descriptions_as_codes(day, without_code)
        for n in marked.without_ticket & trusted:
            faults[n] = "its whole ticket is to be left out, but it has no ticket number"
            left_out.rows.discard(n)

        day.counted = [n for n in day.counted if n not in left_out.rows and n not in faults]
        self._settle_signs(day, marked.returns)
        faults |= take_line_discounts(day, uses_point)
        faults |= take_ticket_discounts(day, left_out.rows, uses_point)
        day.counted = [n for n in day.counted if n not in faults]
        return left_out

    def is_ignored(self, code: str, description: str) -> bool:
        """A line with no code is known by its description."""
        return code_key(code or description) in self._ignored

    def _with_ignored_code(self, day: DayLines) -> set[int]:
        lines = enumerate(day.lines) if self._ignored else ()
        return {n for n, line in lines if self.is_ignored(line.code, line.description)}

    def _settle_signs(self, day: DayLines, returns: set[int]) -> None:
        """Leaves each return with one minus sign, on its quantity."""
        lines = day.lines
        twice_negative = []
        for n in [n for n in day.counted if n in returns or lines[n].quantity < 0]:
            if n in returns or (lines[n].amount(self._table.kind) or 0) <= 0:
                lines[n] = as_return(lines[n])
            else:
                twice_negative.append(n)
        if twice_negative:
            amounts = OtherAmounts(day)
            for n in filter(amounts.has_negative_total, twice_negative):
                lines[n] = as_return(lines[n])
