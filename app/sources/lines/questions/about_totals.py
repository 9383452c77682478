"""Another column whose total contradicts what a line is taken to be worth."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby

from app.core.questions import Answer, Question, Topic
from app.sources.lines import header_words
from app.sources.lines.line_columns import DayLines, LineColumns
from app.sources.lines.other_amounts import OtherAmounts
from app.sources.lines.questions import wording
from app.sources.lines.questions.wording import Asked

# A total of up to this many times a line's value can be that line with its tax.
_MOST_WITH_TAX = Decimal("1.25")


def ask_about_totals(
    day: DayLines, amounts: OtherAmounts, is_line_total: Callable[[str], bool]
) -> Iterator[tuple[int, Asked]]:
    table = day.table
    if not amounts.values:
        return
    yield from _amounts_with_tax(day, amounts)
    yield from _above_final_price(day, amounts)
    # An amount that is itself a total is checked only against a column that has no tax in it.
    nets = amounts.among(amounts.totals, header_words.is_before_tax)
    for place in amounts.totals if table.amount_is_each else nets:
        if is_line_total(table.headers[place]):
            rows = list(_differing(day, amounts, place))
        else:
            rows = [*short_rows(day, amounts, place), *_far_above(day, amounts, place)]
        if rows:
            asked = _total_question(table, place)
            yield from ((n, asked) for n in rows)


def _above_final_price(day: DayLines, amounts: OtherAmounts) -> Iterator[tuple[int, Asked]]:
    """The lines that are taken at their asking price, beside a column such as Sold For."""
    for place in amounts.among(amounts.prices, header_words.is_final_price):
        finals = amounts.figures(place)
        # It may be for one item or for the line, so it must be lower either way.
        rows = [
            n
            for n, value in amounts.values.items()
            if (final := finals[n])
            and abs(final) * max(day.lines[n].items, 1) < abs(value) - amounts.slack([n])
        ]
        if rows:
            asked = _total_question(day.table, place, is_total=False)
            yield from ((n, asked) for n in rows)


def _differing(day: DayLines, amounts: OtherAmounts, place: int) -> Iterator[int]:
    """The lines that a column of line totals does not bear out."""
    totals = amounts.figures(place)
    # A line's total may leave out its share of the ticket's discount, and Ext Price any discount.
    may_be_gross = "ticket_discount" in day.table.at or not header_words.is_after_discount(
        day.table.headers[place]
    )
    for n in amounts.not_exactly(place):
        if (total := totals[n]) is None:
            continue
        value = amounts.values[n]
        agrees = amounts.shows(place, n, value)
        if not agrees and may_be_gross and (discount := day.lines[n].discount):
            agrees = abs(value) < abs(total) and (
                abs(total) - amounts.tax(n, total) <= abs(value + discount) + amounts.slack([n])
            )
        if not agrees or total < 0 < value:
            yield n


def short_rows(day: DayLines, amounts: OtherAmounts, place: int) -> Iterator[int]:
    """A plain Total or Amount may include tax, or be the ticket's. Only a small one is in doubt."""
    totals, values = amounts.figures(place), amounts.values

    def covers(total: Decimal | None, rows: Sequence[int]) -> bool:
        value = sum([values[n] for n in rows], Decimal())
        if total is None or total >= value >= 0:
            return True
        return (total if value > 0 else abs(total)) >= abs(value) - amounts.slack(rows)

    def may_be_own(n: int) -> bool:
        return (total := totals[n]) is not None and abs(total) <= abs(values[n]) * _MOST_WITH_TAX

    has_tickets = "ticket" in day.table.at
    # Without ticket numbers, neighbors that show one total are taken to be one ticket.
    runs = (list(run) for _, run in groupby(values, totals.__getitem__))
    for ticket in day.by_ticket(values) if has_tickets else runs:
        shown = {totals[n] for n in ticket if totals[n]}
        if all(totals[n] is None for n in ticket):
            continue
        if len(shown) <= 1 and covers(max(filter(None, shown), default=Decimal()), ticket):
            continue
        if len(shown) <= 1 and has_tickets and not all(map(may_be_own, ticket)):
            yield from ticket
        else:
            yield from (n for n in ticket if not covers(totals[n], [n]))


def _far_above(day: DayLines, amounts: OtherAmounts, place: int) -> list[int]:
    """Where a plain Amount is the line's own value on most rows, those with too much for tax.

    An item that is priced by the pound, with its weight in another column, is such a row.
    """
    header, totals = day.table.headers[place], amounts.figures(place)
    if header_words.is_ticket_total(header) or header_words.is_before_discount(header):
        return []
    others = amounts.not_exactly(place)
    if 4 * len(others) > len(amounts.values) or any(totals[n] is None for n in others):
        return []

    exact = amounts.values.keys() - others

    def is_too_much(n: int) -> bool:
        most = abs(amounts.values[n] + day.lines[n].discount) * _MOST_WITH_TAX
        # A ticket's total is on its neighboring rows too.
        neighbors = (m for m in (n - 1, n + 1) if 0 <= m < len(totals) and m not in exact)
        is_shared = any(totals[m] == totals[n] for m in neighbors)
        return abs(totals[n] or Decimal()) > most + amounts.shipping(n) and not is_shared

    return list(filter(is_too_much, others))


def _amounts_with_tax(day: DayLines, amounts: OtherAmounts) -> Iterator[tuple[int, Asked]]:
    """The lines whose amount is another column's plus tax or shipping, which are not sent."""
    table = day.table
    header = table.headers[table.amount or 0]
    if header_words.is_net(header) or not header_words.is_total(header):
        return
    questions: dict[tuple[int, bool], Asked] = {}
    for n, value in amounts.values.items():
        tax = amounts.tax(n, value)
        if tax + amounts.shipping(n) <= amounts.slack([n]):
            continue
        discounts = (abs(day.lines[n].discount), *amounts.unused_discounts(n))
        before_tax = {
            abs(value) - tax - shipping + off
            for shipping in (Decimal(), amounts.shipping(n))
            for off in (Decimal(), *discounts)
        }
        for place, is_total, other in amounts.line_amounts(n):
            if any(amounts.agree(other, amount, [n]) for amount in before_tax):
                if (place, is_total) not in questions:
                    questions[place, is_total] = _tax_question(table, place, is_total)
                yield n, questions[place, is_total]
                break


def _total_question(table: LineColumns, place: int, *, is_total: bool = True) -> Asked:
    name, header, ours = table.amount_name, table.shown(place), table.shown(table.amount or 0)
    use_total = wording.use_as_amount(table, place, is_total=is_total)
    if header_words.is_after_discount(header):
        # The discount must not be taken off a second time.
        use_total += (wording.set_column(table, "discount", ""),) * ("discount" in table.at)
    is_multiplied = is_total and table.amount_is_each
    worth = f"{table.called(name)} times the quantity" if is_multiplied else ours
    setting = f"{name}_total" if is_total else name
    reason = (
        f"{worth}, less any discount, is not {header}; under {wording.columns_table(table)}, set "
        f"{setting} = {wording.toml_text(header)} in its place if that was paid before tax, or "
        f"if {ours} is right, {wording.how_to_pass_over(table, place)}"
    )
    keep = Answer(f"Use {ours}", (wording.pass_over(table, place),))
    question = Question(
        Topic.TOTAL_DISAGREES,
        header,
        f"have an amount under {header} that does not match {ours}",
        "Which is what was paid, before tax?",
        (keep, Answer(f"Use {header}", use_total)),
    )
    return Asked(question, reason)


def _tax_question(table: LineColumns, place: int, is_total: bool) -> Asked:
    ours, header = table.shown(table.amount or 0), table.shown(place)
    name = table.amount_name + ("_total" if is_total else "")
    taxes = table.unused(header_words.is_tax) + table.unused(header_words.is_shipping)
    reason = (
        f"{ours} includes tax or shipping, as {header} shows; under "
        f"{wording.columns_table(table)}, set {name} = {wording.toml_text(header)} in its place, "
        f"or to send it as it is, {wording.how_to_pass_over(table, taxes[0])}"
    )
    use_other = Answer(f"Use {header}", wording.use_as_amount(table, place, is_total=is_total))
    question = Question(
        Topic.TOTAL_DISAGREES,
        ours,
        f"have tax or shipping included in {ours}",
        "Which is what was paid, before tax?",
        (use_other, Answer(f"Use {ours}", tuple(wording.pass_over(table, n) for n in taxes))),
    )
    return Asked(question, reason)
