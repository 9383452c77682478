"""Invented registers that differ in every way that setup has to work out.

The truth comes from the trade itself, before it is written in any register's style. All money is
in cents.
"""

import csv
import random
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta

HEADERS = {
    "date": ["Date", "Sale Date", "Date/Time", "Sold On", "Created at", "TRN_DT", "Rung Up"],
    "ticket": ["Ticket #", "Receipt", "Order ID", "Trans No", "Invoice", "Slip", "TKT"],
    "code": ["SKU", "Item #", "Barcode", "Tag", "Stock Code", "ITEM_NO", "Product Ref"],
    "name": ["Description", "Item Name", "Title", "Product", "ITEM_DESC"],
    "quantity": ["Qty", "Quantity", "Units", "QTY_SOLD", "Pcs", "How Many"],
    "each": ["Price", "Unit Price", "Retail", "Each", "PRC", "Amount"],
    "gross": ["Gross Sales", "Subtotal", "Ext Price", "Extended", "Amount"],
    "net": ["Net Sales", "Net", "Line Total", "Net Amount", "Amount", "Price"],
    "paid_each": ["Sold For", "Sale Price", "Price", "Price Paid"],
    "list": ["Original Price", "Tag Price", "List", "Reg Price"],
    "discount": ["Discount", "Discounts", "Disc Amt", "Markdown", "Savings", "DISC"],
    "percent": ["Disc %", "Discount Percent", "% Off"],
    "ticket_discount": ["Order Discount", "Discount Amount", "Ticket Disc", "Coupon"],
    "tax": ["Tax", "Sales Tax", "TAX_AMT"],
    "taxed": ["Total", "Line Total", "Total Due", "Collected"],
    "type": ["Type", "Trans Type", "Status", "Line Type", "TT", "Activity"],
    "flag": ["Void", "Void?", "Voided", "Cancelled", "IS_VOID"],
    "register": ["Register", "Lane", "Station"],
    "clerk": ["Cashier", "Employee"],
    "tender": ["Tender", "Payment Type"],
    "group": ["Category", "Class"],
    "cost": ["Cost", "Unit Cost"],
}
AMOUNTS = [
    ["each"],
    ["net"],
    ["each", "discount"],
    ["each", "discount", "tax", "taxed"],
    ["each", "discount", "net"],
    ["each", "percent"],
    ["gross", "discount"],
    ["gross", "discount", "net", "tax"],
    ["net", "discount"],
    ["net", "tax", "taxed"],
    ["list", "paid_each"],
    ["each", "ticket_discount"],
]
WORDS = [
    {"sale": "Sale", "return": "Return", "void": "Void", "layaway": "Layaway Payment"},
    {"sale": "SALE", "return": "REFUND", "void": "CANCELLED", "layaway": "DEPOSIT"},
    {"sale": "Payment", "return": "Refund", "void": "Voided", "layaway": "On Account"},
    {"sale": "", "return": "RET", "void": "VOID", "layaway": "LAY"},
    {"sale": "S", "return": "R", "void": "V", "layaway": "L"},
    {"sale": "SL1", "return": "RTN2", "void": "VD9", "layaway": "LW4"},
    {"sale": "Regular", "return": "Takeback", "void": "Struck", "layaway": "Installment"},
    {"sale": "10", "return": "20", "void": "90", "layaway": "45"},
]
LABELS = {
    "gross": ["Gross Sales", "GROSS TOTAL", "Gross", "Gross Retail"],
    "discounts": ["Discounts", "Markdowns"],
    "returns": ["Returns", "Refunds"],
    "net": ["Net Sales", "NET", "Total Sales", "Merchandise"],
    "items": ["Items Sold", "Units"],
    "tax": ["Tax", "Sales Tax"],
    "tendered": ["Total Tendered", "Total Collected"],
}
FIGURES = [
    ["gross", "discounts", "returns", "net", "items", "tax", "tendered"],
    ["gross", "net", "tax", "tendered"],
    ["gross", "net"],
    ["gross", "net", "items"],
    ["gross", "discounts", "returns", "tax"],
    ["gross"],
]
GOODS = ["Jeans", "Jacket", "Tee", "Boots", "Handbag", "Scarf", "Lamp", "Board Game"]


@dataclass
class Sold:
    day: date
    ticket: int
    register: int
    kind: str
    code: str
    name: str
    quantity: int
    each: int
    percent: int = 0
    # Whether the register counts it among its sales.
    counts: bool = True
    ticket_discount: int = 0
    first: bool = False
    reverses: bool = False

    @property
    def gross(self):
        return self.quantity * self.each

    @property
    def discount(self):
        return self.quantity * ((self.each * self.percent + 50) // 100)

    @property
    def net(self):
        return self.gross - self.discount

    @property
    def tax(self):
        return round(self.net * 0.0825) if self.name in GOODS else 0


@dataclass
class Register:
    seed: int
    lines: list = field(default_factory=list)

    def __post_init__(self):
        self.rng = rng = random.Random(self.seed)
        self.amounts = rng.choice(AMOUNTS)
        self.words = rng.choice(WORDS)
        self.signs = rng.choice(["quantity", "quantity", "both", "amount", "none"])
        self.voids = rng.choice(["none", "marked", "marked", "flag", "reversed", "ticket"])
        self.figures = rng.choice(FIGURES)
        self.close_form = rng.choice(["report", "pairs", "table", "registers"])
        self.files = rng.choice(["daily", "daily", "one", "registers"])
        self.date_format = rng.choice(["%m/%d/%Y", "%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y"])
        self.catalog = rng.random() < 0.3
        # Each extra that the store has, and whether its register counts that as a sale.
        self.extras = {x: rng.random() < 0.3 for x in ("bag", "gift") if rng.random() < 0.4}
        self.layaways = rng.random() < 0.4
        self.dollar = rng.choice(["", "", "$"])
        self.discount_sign = rng.choice([1, 1, -1])
        self.repeats_ticket_discount = rng.random() < 0.5
        self.flag_words = rng.choice([("FALSE", "TRUE"), ("N", "Y"), ("0", "1"), ("", "X")])
        self.gift_code = rng.choice(["GIFTCARD", "GC", "9999"])
        self.cents = rng.choice([0, 0, 1, 50])
        self.labels = {name: rng.choice(words) for name, words in LABELS.items()}
        self.headers = self._headers()
        start = date(2026, 1, 1) + timedelta(rng.randrange(200))
        self.days = [start + timedelta(n) for n in range(rng.randint(12, 15))]
        for number, day in enumerate(self.days):
            for ticket in range(rng.randint(6, 11)):
                self.lines += self._ticket(day, 5000 + 20 * number + ticket)

    def __str__(self):
        shown = ("amounts", "words", "signs", "voids", "figures", "extras", "files", "close_form")
        return f"{self.seed}: " + ", ".join(f"{name}={getattr(self, name)}" for name in shown)

    def truth(self):
        """Each day's items and value."""
        return {day: (t["items"], t["net"]) for (day,), t in self._totals("day").items()}

    def gross(self):
        return {day: totals["gross"] for (day,), totals in self._totals("day").items()}

    def write(self, folder):
        for name in ("sales", "closes"):
            (folder / name).mkdir(parents=True)
        files = defaultdict(list)
        for line in self.lines:
            daily = f"sales-{line.day}"
            name = {"daily": daily, "one": "sales", "registers": f"{daily}-reg{line.register}"}
            files[name[self.files]].append(self._row(line))
        for name, rows in files.items():
            _write_table(folder / "sales" / f"{name}.csv", self.headers.values(), rows)
        self._write_closes(folder / "closes")

    def _headers(self):
        rng = self.rng
        roles = ["date", "ticket", "code", "name", "quantity", *self.amounts, "type"]
        roles += ["flag"] * (self.voids == "flag")
        roles += [r for r in ("register", "clerk", "tender", "group", "cost") if rng.random() < 0.4]
        if rng.random() < 0.5:
            rng.shuffle(roles)
        headers = {}
        for role in roles:
            headers[role] = rng.choice([h for h in HEADERS[role] if h not in headers.values()])
        return headers

    def _ticket(self, day, number):
        rng = self.rng
        register = 1 + number % 2
        lines = []

        def add(kind, code, name, quantity, each, **more):
            lines.append(Sold(day, number, register, kind, code, name, quantity, each, **more))
            return lines[-1]

        def goods(kind, **more):
            item = rng.randrange(40 if self.catalog else 10**7)
            each = 100 * (4 + item * 7 % 37) - self.cents
            discounts = self.amounts not in (["each"], ["each", "ticket_discount"])
            percent = rng.choice([10, 20, 30, 50]) if discounts and rng.random() < 0.25 else 0
            quantity = rng.choice([1, 1, 1, 1, 1, 2, 3])
            return add(kind, f"{item:08}", GOODS[item % 8], quantity, each, percent=percent, **more)

        for _ in range(rng.randint(1, 4)):
            goods("sale")
        if "ticket_discount" in self.amounts and rng.random() < 0.25:
            off = rng.choice([100, 200, 300])
            for line in lines:
                line.ticket_discount = off
        elif self.voids == "ticket" and rng.random() < 0.1:
            lines[0].kind = "void"
            for line in lines:
                line.counts = False
        else:
            if rng.random() < 0.12:
                goods("return")
            if self.voids in ("marked", "flag") and rng.random() < 0.12:
                goods("void", counts=False)
            if self.voids == "reversed" and rng.random() < 0.12:
                x = goods("sale", counts=False)
                more = {"percent": x.percent, "counts": False, "reverses": True}
                add("void", x.code, x.name, x.quantity, x.each, **more)
            if "bag" in self.extras and rng.random() < 0.3:
                add("sale", "", "Paper Bag", 1, 10, counts=self.extras["bag"])
            if "gift" in self.extras and rng.random() < 0.1:
                worth = rng.choice([2000, 2500, 5000])
                add("sale", self.gift_code, "Gift Card", 1, worth, counts=self.extras["gift"])
            if self.layaways and rng.random() < 0.1:
                add("layaway", "", "Paid toward goods", 1, rng.choice([1000, 1500]), counts=False)
        lines[0].first = True
        return lines

    def _row(self, line):
        negative = line.kind == "return" or line.reverses
        signs = "quantity" if line.reverses else self.signs
        total_sign = -1 if negative and signs != "none" else 1
        each_sign = -1 if negative and signs == "amount" else 1
        kind = "sale" if line.kind == "void" and self.voids == "flag" else line.kind
        shows_discount = line.first or self.repeats_ticket_discount
        cells = {
            "date": line.day.strftime(self.date_format) + f" {10 + line.ticket % 20 // 2}:15",
            "ticket": line.ticket,
            "code": line.code,
            "name": line.name,
            "quantity": line.quantity * (-1 if negative and signs in ("quantity", "both") else 1),
            "each": self._money(line.each * each_sign),
            "list": self._money(line.each * each_sign),
            "paid_each": self._money(line.net // line.quantity * each_sign),
            "gross": self._money(line.gross * total_sign),
            "net": self._money(line.net * total_sign),
            "discount": self._money(line.discount * self.discount_sign * total_sign),
            "percent": line.percent,
            "ticket_discount": self._money(line.ticket_discount) if shows_discount else "",
            "tax": self._money(line.tax * total_sign),
            "taxed": self._money((line.net + line.tax) * total_sign),
            "type": self.words[kind]
            if line.first or self.voids != "ticket" or kind != "sale"
            else "",
            "flag": self.flag_words[line.kind == "void"],
            "register": line.register,
            "clerk": ["Ana", "Ben", "Cy"][line.ticket % 3],
            "tender": ["Cash", "Credit", "Debit", "Gift Card"][line.ticket * 7 % 11 % 4],
            "group": ["Women", "Men", "Home"][len(line.name) % 3],
            "cost": self._money(line.each * 35 // 100),
        }
        return [cells[role] for role in self.headers]

    def _money(self, cents):
        return f"{'-' * (cents < 0)}{self.dollar}{abs(cents) / 100:.2f}"

    def _totals(self, *by):
        totals = defaultdict(Counter)
        for line in self.lines:
            total = totals[tuple(getattr(line, name) for name in by)]
            sign = -1 if line.kind == "return" else 1
            off = line.ticket_discount * line.first
            if line.counts:
                total["items"] += sign * line.quantity
                total["net"] += sign * line.net - off
                total["tax"] += sign * line.tax
                total["returns"] += line.net * (sign < 0)
                total["gross"] += line.gross * (sign > 0)
                total["discounts"] += line.discount * (sign > 0) + off
            if line.counts or line.name not in GOODS:
                total["tendered"] += sign * (line.net + line.tax) - off
        return totals

    def _figures(self, totals):
        shown = {
            self.labels[name]: totals[name] if name == "items" else self._money(totals[name])
            for name in self.figures
        }
        return shown | {"Cash Counted": self._money(20_000 + totals["tendered"] // 3)}

    def _write_closes(self, folder):
        by = ("day", "register") if self.close_form == "registers" else ("day",)
        closes = [
            (
                day,
                {"Date": day.strftime(self.date_format)}
                | dict.fromkeys(["Register"][: len(r)], *r),
            )
            for day, *r in self._totals(*by)
        ]
        for (_, close), totals in zip(closes, self._totals(*by).values(), strict=True):
            close |= self._figures(totals)
        if self.close_form in ("table", "registers"):
            _write_table(folder / "closes.csv", closes[0][1], [c.values() for _, c in closes])
            return
        for day, close in closes:
            if self.close_form == "pairs":
                text = [f"{label}={value}" for label, value in close.items()]
            else:
                text = ["END OF DAY", f"Date: {close.pop('Date')}", "", "SALES"]
                text += [f"{label} {'.' * 12} {value:>10}" for label, value in close.items()]
                text[-1:-1] = ["", "DRAWER"]
            (folder / f"z-{day}.txt").write_text("\n".join(text) + "\n")


def _write_table(file, headers, rows):
    with file.open("w", newline="") as out:
        csv.writer(out).writerows([headers, *rows])
