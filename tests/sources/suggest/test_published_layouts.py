"""Invented trade in the layouts that POS makers publish, with no closes to lean on."""

import csv
import random
from collections import Counter
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

import pytest

from app.core.readings import DataType
from tests.sources.suggest.trying import sent, suggestions

NAMES = ["Wool Coat, Navy, Size Medium", "Mug", "Denim Jacket", "Silk Scarf", "Lamp", "Dice Set"]
ZERO = Decimal("0.00")


@dataclass
class Sale:
    day: date
    order: int
    line: int
    item: int
    quantity: int
    off: Decimal
    fate: str

    def __post_init__(self):
        self.name, self.sku = NAMES[self.item], f"K-{self.item:03}"
        self.each = Decimal(["42.00", "8.50", "30.00", "15.00", "22.00", "6.00"][self.item])
        self.gross = self.each * self.quantity
        self.discount = round(self.gross * self.off, 2)
        self.net = self.gross - self.discount
        self.tax = round(self.net * Decimal("0.08"), 2)
        self.us = f"{self.day:%m/%d/%Y}"


def trade(seed, fates=("void", "refund"), offs=(0, 0, 0, "0.1", "0.2"), most=3):
    """Orders, each a list of sales with one fate."""
    rng = random.Random(seed)
    orders = []
    for order in range(1001, 1081):
        day = date(2026, 3, 9) + timedelta((order - 1001) // 10)
        fate = rng.choice(fates) if fates and rng.random() < 0.15 else "sold"
        items = rng.sample(range(len(NAMES)), rng.choice([1, 1, 2, 3]))
        orders.append(
            [
                Sale(day, order, n, item, rng.choice([1, 1, most]), Decimal(rng.choice(offs)), fate)
                for n, item in enumerate(items)
            ]
        )
    return orders


def total(order, name):
    return sum(getattr(sale, name) for sale in order)


def dollars(amount):
    return f"{'-' * (amount < 0)}${abs(amount):,.2f}"


def square(s, order, sku=True):
    sign = -1 if s.fate == "refund" else 1
    return {
        "Date": s.day, "Time": "12:59:30", "Time Zone": "Central Time (US & Canada)",
        "Category": "Gifts", "Item": s.name, "Qty": f"{sign * s.quantity}.0",
        "Price Point Name": "Regular", "SKU": s.sku if sku and s.item else "",
        "Modifiers Applied": "", "Gross Sales": dollars(sign * s.gross),
        "Discounts": dollars(-sign * s.discount), "Net Sales": dollars(sign * s.net),
        "Tax": dollars(sign * s.tax), "Transaction ID": f"tx{s.order}", "Payment ID": f"p{s.order}",
        "Device Name": "Front", "Notes": "", "Details": f"https://example.com/{s.order}",
        "Event Type": "Refund" if sign < 0 else "Payment", "Location": "Main",
        "Dining Option": "", "Customer ID": "", "Customer Name": "", "Unit": "ea",
        "Count": sign * s.quantity,
        "Itemization Type": "Physical Good" if s.item else "Custom Amount",
        "Commission": "$0.00", "Employee": "", "Card Brand": "Visa", "PAN Suffix": s.order,
    }  # fmt: skip


def square_names(s, order):
    return square(s, order, sku=False)


def toast(s, order):
    return {
        "Location": "Bistro", "Order Id": 9000 + s.order, "Order #": s.order % 10 + 1,
        "Sent Date": f"{s.us} 7:05 PM", "Order Date": f"{s.us} 6:58 PM", "Check Id": 70 + s.order,
        "Server": "Ana", "Table": s.order % 7, "Service": "Dinner", "Dining Option": "Dine In",
        "Item Selection Id": s.order * 10 + s.line, "Item Id": 4000 + s.item,
        "Master Id": 5000 + s.item, "SKU": "", "PLU": "", "Menu Item": s.name,
        "Menu Group": "Mains",
        "Sales Category": "Food", "Gross Price": s.gross, "Discnt": s.discount, "Net Price": s.net,
        "Qty": f"{s.quantity}.0", "Tax": s.tax, "Void?": str(s.fate == "void").lower(),
        "Deferred": "false", "Tax Exempt": "false", "Tax Inclusion Option": "NOT_INCLUDED",
    }  # fmt: skip


def shopify(s, order):
    void, at = s.fate == "void", f"{s.day} 11:00:00 -0500"
    head = {
        "Financial Status": "voided" if void else "paid", "Paid at": "" if void else at,
        "Fulfillment Status": "unfulfilled" if void else "fulfilled", "Accepts Marketing": "no",
        "Currency": "USD", "Subtotal": total(order, "net"), "Shipping": "5.00",
        "Taxes": total(order, "tax"), "Total": total(order, "net") + total(order, "tax") + 5,
        "Discount Code": "SPRING" if total(order, "discount") else "",
        "Discount Amount": total(order, "discount"), "Billing Name": f"Buyer {s.order}",
        "Cancelled at": at if void else "", "Payment Method": "Card", "Refunded Amount": ZERO,
        "Outstanding Balance": ZERO, "Id": 55_000 + s.order, "Risk Level": "Low", "Source": "pos",
        "Tax 1 Name": "State 8%", "Tax 1 Value": total(order, "tax"),
        "Receipt Number": f"1-{s.order}",
    }  # fmt: skip
    return {
        "Name": f"#{s.order}", "Email": f"{s.order}@example.com",
        **(dict.fromkeys(head, "") if s.line else head),
        "Created at": at, "Lineitem quantity": s.quantity, "Lineitem name": s.name,
        "Lineitem price": s.each, "Lineitem compare at price": s.each + 10,
        "Lineitem sku": s.sku if s.item else "", "Lineitem taxable": "true",
        "Lineitem fulfillment status": "pending" if void else "fulfilled",
        "Lineitem discount": ZERO,
    }  # fmt: skip


def lightspeed_lines(s, order):
    sign = -1 if s.fate == "refund" else 1
    return {
        "ID": s.order, "Date": s.day, "Description": s.name, "Qty": sign * s.quantity,
        "Retail": dollars(s.each), "Subtotal": dollars(sign * s.gross),
        "Discount": dollars(sign * s.discount), "Tax": "8%",
        "Total": dollars(sign * (s.net + s.tax)),
        "Customer": "", "Source": "",
    }  # fmt: skip


def lightspeed_history(s, order):
    """A row for the sale, one for each of its lines, and one for its payment."""
    sign = -1 if s.fate == "refund" else 1

    def row(kind, sales, **more):
        names = {
            "Quantity": "quantity",
            "Subtotal": "net",
            "Sales Tax": "tax",
            "Discount": "discount",
        }
        sums = {
            header: sign * total(sales, name) if sales else "" for header, name in names.items()
        }
        return {
            "Date": f"{s.day} 10:00:00", "Receipt Number": s.order, "Line Type": kind,
            "Customer Name": "", **sums, "Total": sums["Subtotal"] + sums["Sales Tax"], "Paid": "",
            "Details": "", "Register": "Main", "Status": "VOIDED" if s.fate == "void" else "CLOSED",
            "Sku": "", **more,
        }  # fmt: skip

    paid = sign * (total(order, "net") + total(order, "tax"))
    return [
        *[row("Sale", order, Details=f"{len(order)} X things")] * (s is order[0]),
        row("Sale Line", [s], Details=s.name, Sku=s.sku),
        *[row("Payment", [], Details="Cash", Paid=paid)] * (s is order[-1]),
    ]


def loyverse(s, order):
    sign = -1 if s.fate == "refund" else 1
    return {
        "Date": f"{s.day:%d/%m/%y} 14:05", "Receipt number": f"1-{s.order}",
        "Receipt type": "Refund" if sign < 0 else "Sale", "Category": "Gifts",
        "SKU": 10_000 + s.item,
        "Item": s.name, "Variant": "", "Quantity": f"{sign * s.quantity}.000",
        "Gross sales": sign * s.gross, "Discounts": sign * s.discount, "Net sales": sign * s.net,
        "Cost of goods": sign * s.gross / 2, "Gross profit": sign * (s.net - s.gross / 2),
        "Taxes": sign * s.tax, "POS": "POS 1", "Store": "Main", "Cashier name": "Owner",
        "Status": "Cancelled" if s.fate == "void" else "Closed",
    }  # fmt: skip


def poshmark(s, order):
    return {
        "Listing Date": f"{s.day - timedelta(40 + s.order % 9):%m/%d/%Y}", "Order Date": s.us,
        "SKU": s.sku if s.item == 2 else "", "Order Id": f"6a{s.order}", "Listing Title": s.name,
        "Department": "Women", "Category": "Tops", "Brand": "Acme", "Size": "M",
        "Bundle Order?": "NY"[len(order) > 1], "Offer Order": "NY"[bool(s.off)], "NWT": "N",
        "Cost Price": "$3.00" if s.item % 2 else "", "Order Price": dollars(s.net),
        "Lowest Set Price": dollars(s.each - 4),
        "Seller Shipping Discount": "$2.02" if s.off else "",
        "Upgraded Shipping Label Fee": "$0.00", "Net Earnings": dollars(s.net * 4 / 5),
        "Buyer State": "TX", "Buyer Zip Code": 75_000 + s.order % 90,
        "Sales Tax (Paid by Buyer)": dollars(s.tax),
    }  # fmt: skip


def clover(s, order):
    extra = Decimal(s.item % 2)
    return {
        "Line Item Date": f"{s.day:%d-%b-%Y} 01:15 PM CDT", "Order Employee Name": "Ana",
        "Item ID": f"8QZ{s.item}", "Item Product Code": "", "Item SKU": "",
        "Order ID": f"A{s.order}",
        "Item Name": s.name, "Currency": "USD", "Per Unit Quantity": "", "Item Unit": "",
        "Item Revenue": s.gross - extra, "Modifiers Revenue": extra, "Total Revenue": s.gross,
        "Total Discount": -s.discount, "Order Discount Proportion": ZERO, "Item Total": s.net,
        "Item Tax Rate": "0.08", "Tax Amount": s.tax,
        "Item Total with Tax/Fee Amount": s.net + s.tax,
        "Refunded": "false", "Exchanged": "false", "Order Payment State": "Paid",
    }  # fmt: skip


def etsy(s, order):
    return {
        "Sale Date": f"{s.day:%m/%d/%y}", "Item Name": s.name, "Buyer": f"b{s.order}",
        "Quantity": s.quantity, "Price": s.each, "Coupon Code": "SPRING" * bool(total(order,
        "off")),
        "Discount Amount": ZERO if s.line else total(order, "discount"), "Shipping Discount": ZERO,
        "Order Shipping": "0" if s.line else "4.50", "Order Sales Tax": 0, "Item Total": s.gross,
        "Transaction ID": s.order * 10 + s.line, "Listing ID": 9000 + s.item, "Date Paid": s.us,
        "Date Shipped": "", "Order ID": s.order, "Order Type": "online", "Listings Type": "listing",
        "Payment Type": "online_cc", "InPerson Discount": "", "SKU": "",
    }  # fmt: skip


def ebay(s, order):
    return {
        "Sales Record Number": s.order, "Order Number": f"12-{s.order}-{s.line}",
        "Buyer Name": "A Buyer", "Item Number": 335_000_000_000 + s.item, "Item Title": s.name,
        "Custom Label": s.sku if s.item == 1 else "", "Sold Via Promoted Listings": "No",
        "Quantity": s.quantity, "Sold For": dollars(s.each), "Shipping And Handling": "$6.00",
        "Seller Collected Tax": "$0.00", "eBay Collected Tax": dollars(s.tax),
        "Total Price": dollars(s.gross + 6 + s.tax), "Sale Date": f"{s.day:%b-%d-%y}",
        "Paid On Date": f"{s.day:%b-%d-%y}", "Ship By Date": f"{s.day + timedelta(2):%b-%d-%y}",
    }  # fmt: skip


def consignment(s, order):
    return {
        "Received": f"{s.day - timedelta(30):%m/%d/%Y}", "Sold On": s.us, "Sale #": s.order,
        "Consignor #": s.order % 13, "Item #": f"{s.order}-{s.line}", "Title": s.name,
        "Tag Price": s.each, "Sold Price": s.net, "Split %": 40, "Consignor Portion": s.net * 2 / 5,
        "Store Portion": s.net * 3 / 5, "Status": "Voided" if s.fate == "void" else "Sold",
    }  # fmt: skip


LAYOUTS = {
    square: {"fates": ["refund"]},
    square_names: {"fates": ["refund"]},
    toast: {"fates": ["void"]},
    shopify: {"fates": ["void"]},
    lightspeed_lines: {"fates": ["refund"]},
    lightspeed_history: {},
    loyverse: {},
    poshmark: {"fates": [], "most": 1},
    clover: {"fates": [], "most": 1},
    etsy: {"fates": []},
    ebay: {"fates": [], "offs": [0]},
    consignment: {"fates": ["void"], "most": 1},
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: layout.__name__)
def test_every_day_is_right_with_nothing_left_to_ask(tmp_path, layout, seed):
    orders = trade(seed, **LAYOUTS[layout])
    written = [layout(sale, order) for order in orders for sale in order]
    rows = [row for each in written for row in (each if isinstance(each, list) else [each])]
    (tmp_path / "sales").mkdir()
    with (tmp_path / "sales" / "export.csv").open("w", newline="") as file:
        titles = [["Sales Activity Report"], ["Figures are in USD."], []] * (layout is poshmark)
        csv.writer(file).writerows([*titles, rows[0], *(row.values() for row in rows)])
    items, value = Counter(), Counter()
    for sale in (sale for order in orders for sale in order):
        sign = {"sold": 1, "refund": -1, "void": 0}[sale.fate]
        items[sale.day] += sign * sale.quantity
        value[sale.day] += sign * sale.net

    found = suggestions(tmp_path)

    sales = found.sources[DataType.SALES]
    assert (list(sales.questions), list(sales.problems)) == ([], [])
    days = sent(found)
    assert {day: totals.quantity for day, totals in days.items()} == items
    for day, totals in days.items():
        assert abs(totals.value - value[day]) < Decimal("0.15")
