"""A discount that the settings do not take off, where the price may be from before it."""

from collections.abc import Iterator
from decimal import Decimal
from functools import cached_property

from app.core.questions import Answer, Question, Topic
from app.sources.lines import header_words
from app.sources.lines.line_columns import DayLines, LineColumns
from app.sources.lines.marks import is_nothing
from app.sources.lines.other_amounts import OtherAmounts
from app.sources.lines.questions import wording
from app.sources.lines.questions.about_totals import short_rows
from app.sources.lines.questions.wording import Asked


def ask_about_discounts(day: DayLines, amounts: OtherAmounts) -> Iterator[tuple[int, Asked]]:
    table = day.table
    if table.is_declared_absent("discount"):
        return
    evidence = _Evidence(day, amounts)
    # Discount Amount is asked about before Discount Code, since it can be taken off.
    places = table.unused(header_words.is_discount)
    for place in sorted(places, key=lambda place: not _has_figures(day, place)):
        cells = day.columns[place]
        given = {cell for cell in set(cells) if not is_nothing(cell)}
        rows = [n for n, value in amounts.values.items() if cells[n] in given and value]
        if doubtful := [n for n in rows if not evidence.shows_taken_off(place, n)]:
            asked = _question(table, place, _has_figures(day, place))
            yield from ((n, asked) for n in doubtful)


class _Evidence:
    def __init__(self, day: DayLines, amounts: OtherAmounts) -> None:
        self._day = day
        self._amounts = amounts
        self._paid_totals = amounts.among(amounts.totals, header_words.is_after_discount)

    def shows_taken_off(self, place: int, n: int) -> bool:
        """Whether the line's value is already without the discount in this column."""
        amounts, table = self._amounts, self._day.table
        if self._is_full_price_less_all_discounts(place, n):
            return True
        if place in self._of_tickets:
            # A line's own total says nothing about a discount on the whole ticket.
            totals = amounts.among(amounts.totals, header_words.is_ticket_total)
            return self._is_ticket_total(totals, n)
        value, discount = amounts.values[n], amounts.figures(place)[n]
        # A total that is lower, with tax aside, outweighs any header's word.
        if discount and (
            n in self._short
            or any(amounts.shows(t, n, abs(value) - abs(discount)) for t in self._paid_totals)
        ):
            return False
        return (
            header_words.is_after_discount(table.headers[table.amount or 0])
            or any(amounts.shows(total, n, value) for total in self._paid_totals)
            or self._is_full_price_less(abs(discount or Decimal()), n)
            or self._repeats_named_discount(place, n)
            or self._is_ticket_total(self._paid_totals, n)
        )

    def _is_full_price_less_all_discounts(self, place: int, n: int) -> bool:
        """As where a row has its own discount, and its share of the ticket's."""
        amounts, headers = self._amounts, self._day.table.headers
        given = {c: abs(off) for c in amounts.discounts if (off := amounts.figures(c)[n])}
        # A discount's name is accounted for by an amount of the same kind: line's or ticket's.
        kinds = {header_words.is_ticket_discount(headers[c]) for c in given}
        return header_words.is_ticket_discount(headers[place]) in kinds and (
            self._is_full_price_less(sum(given.values(), Decimal()), n)
        )

    def _is_full_price_less(self, discount: Decimal, n: int) -> bool:
        amounts = self._amounts
        return discount > amounts.slack([n]) and any(
            amounts.agree(full - discount, amounts.values[n], [n])
            for _, _, full in amounts.line_amounts(n)
        )

    def _repeats_named_discount(self, place: int, n: int) -> bool:
        """As Discount Code and Discount % do, beside the Discount Amount that is taken off."""
        amounts, lines = self._amounts, self._day.lines
        taken = abs(sum((lines[row].discount for row in self._tickets[n]), Decimal()))
        written = amounts.figures(place)[n]
        if written is None or header_words.is_rate(self._day.table.headers[place]):
            return bool(taken)
        return any(amounts.agree(written, same, [n]) for same in (taken, lines[n].discount))

    def _is_ticket_total(self, totals: list[int], n: int) -> bool:
        ticket = self._tickets[n]
        value = sum((self._amounts.values[row] for row in ticket), Decimal())
        return any(
            self._amounts.shows(total, row, value, ticket) for total in totals for row in ticket[:1]
        )

    @cached_property
    def _short(self) -> set[int]:
        """The lines that are worth more than a total says was paid. A net amount is believed."""
        table = self._day.table
        if header_words.is_net(table.headers[table.amount or 0]):
            return set()
        return {n for t in self._paid_totals for n in short_rows(self._day, self._amounts, t)}

    @cached_property
    def _of_tickets(self) -> set[int]:
        """The discounts that may be the whole ticket's, as a plain one beside Order Tax may."""
        table = self._day.table
        plain_may_be = (
            not table.at.keys() & {"discount", "ticket_discount"}
            and any(map(header_words.is_ticket_charge, table.headers))
            and not header_words.is_after_discount(table.headers[table.amount or 0])
        )
        return {
            place
            for place in self._amounts.discounts
            if header_words.is_ticket_discount(table.headers[place])
            or (plain_may_be and not header_words.is_of_a_line(table.headers[place]))
        }

    @cached_property
    def _tickets(self) -> dict[int, list[int]]:
        return {n: rows for rows in self._day.by_ticket(self._amounts.values) for n in rows}


def _has_figures(day: DayLines, place: int) -> bool:
    cells = set(day.columns[place])
    return any(day.numbers[cell] or str(cell).strip().endswith("%") for cell in cells)


def _question(table: LineColumns, place: int, has_figures: bool) -> Asked:
    header, amount = table.shown(place), table.amount_name
    names = {}
    if has_figures and not header_words.is_ticket_discount(header):
        names["discount"] = "No, take it off each line"
    if has_figures and "ticket" in table.at:
        names["ticket_discount"] = "No, take it off once for each ticket"
    names = {name: label for name, label in names.items() if name not in table.at}
    answers = [
        Answer(label, (wording.set_column(table, name, table.headers[place]),))
        for name, label in names.items()
    ]
    if "discount" in table.at:
        already = wording.pass_over(table, place)
        keep = wording.how_to_pass_over(table, place)
    else:
        already, keep = wording.set_column(table, "discount", ""), 'set discount = ""'
    answers.append(Answer("Yes, it is already taken off", (already,)))
    named = wording.toml_text(header) if has_figures else '"its amount\'s header"'
    reason = (
        f"the {amount} may be before or after {header}; to take it off, set discount = {named} "
        f"under {wording.columns_table(table)}, or ticket_discount and ticket if it is the whole "
        f"ticket's; if it is already taken off, {keep}"
    )
    statement = f"have a discount under {header}"
    text = f"Is the discount already taken off {table.shown(table.amount or 0)}?"
    return Asked(Question(Topic.DISCOUNT, header, statement, text, tuple(answers)), reason)
