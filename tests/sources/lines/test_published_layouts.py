"""Invented days in the column layouts of well-known POS exports.

Each is right or held with no settings and with its columns alone, and right with all its settings.
"""

from typing import NamedTuple

import pytest

from app.core.readings import Lines
from tests.sources.lines.days import worth


class Layout(NamedTuple):
    rows: list[str]
    sent: tuple
    columns: dict
    more: dict = {}  # noqa: RUF012
    more_columns: dict = {}  # noqa: RUF012


SQUARE = Layout(
    [
        "Date,Time,Time Zone,Category,Item,Qty,Price Point Name,SKU,Modifiers Applied,Gross Sales,"
        "Discounts,Net Sales,Tax,Transaction ID,Payment ID,Notes,Event Type,Dining Option,"
        "Customer Name,Unit,Count,Itemization Type",
        "2026-03-04,10:01:00,Central,Sale,Wool Coat,1.0,Regular,W1,,$40.00,-$4.00,$36.00,$2.88,"
        "t1,p1,,Payment,,Ann Lee,ea,1,Physical Good",
        "2026-03-04,10:01:00,Central,Candy,Old-Fashioned Peanut Brittle,0.5,Sale,,,$6.00,$0.00,"
        "$6.00,$0.00,t1,p1,,Payment,,Ann Lee,lb,1,Physical Good",
        "2026-03-04,11:00:00,Central,None,Custom Amount,3.0,,,,$9.00,$0.00,$9.00,$0.72,"
        "t2,p2,,Payment,,,ea,3,Custom Amount",
        "2026-03-04,12:00:00,Central,Tops,Tee,-1.0,Large,T2,,-$10.00,$1.00,-$9.00,-$0.72,"
        "t3,p3,too small,Refund,,,ea,-1,Physical Good",
    ],
    worth(4, 42),
    {"price_total": "Net Sales"},
    {"no_code": "description"},
)
TOAST = Layout(
    [
        "Location,Order Id,Order #,Sent Date,Order Date,Check Id,Server,Table,Service,"
        "Dining Option,Item Selection Id,Item Id,Master Id,SKU,Menu Item,Menu Group,Gross Price,"
        "Discnt,Net Price,Qty,Tax,Void?,Deferred,Tax Exempt,Tab Name",
        "Main,91,1,3/4/26 7:05 PM,3/4/26 6:58 PM,81,Pat,4,Dinner,Dine In,71,4001,5001,,Stew,Mains,"
        "30.00,3.00,27.00,2,2.16,false,false,false,",
        "Main,92,2,3/4/26 7:15 PM,3/4/26 7:08 PM,82,Sam,5,Dinner,Take Out,72,4001,5001,,Stew,Mains,"
        "15.00,0.00,15.00,1,1.20,true,false,false,Lee",
        "Main,92,2,3/4/26 7:15 PM,3/4/26 7:08 PM,82,Sam,5,Dinner,Take Out,73,4002,5002,,Pie,Sweets,"
        "6.00,0.00,6.00,1,0.48,false,false,false,Lee",
    ],
    worth(3, 33),
    {"code": "Item Id", "description": "Menu Item", "price_total": "Net Price"},
    {"marks": {"Void?": {"true": "skip"}}},
)
SHOPIFY = Layout(
    [
        "Name,Email,Financial Status,Fulfillment Status,Subtotal,Shipping,Taxes,Total,"
        "Discount Code,Discount Amount,Created at,Lineitem quantity,Lineitem name,Lineitem price,"
        "Lineitem compare at price,Lineitem sku,Lineitem fulfillment status,Cancelled at,"
        "Payment Method,Refunded Amount,Lineitem discount,Receipt Number",
        "#1,a@example.com,paid,fulfilled,45.00,6.00,3.60,54.60,FIVE,5.00,2026-03-04 10:00:00 -0600,"
        "2,Print,15.00,20.00,P1,fulfilled,,Card,0.00,0.00,",
        "#1,a@example.com,,,,,,,,,2026-03-04 10:00:00 -0600,1,Tote,20.00,,,fulfilled,,,,0.00,",
        "#2,b@example.com,voided,unfulfilled,70.00,0.00,5.60,75.60,,0.00,2026-03-04 11:00:00 -0600,"
        "1,Coat,40.00,,C1,pending,2026-03-04 11:30:00 -0600,Card,0.00,0.00,",
        "#2,b@example.com,,,,,,,,,2026-03-04 11:00:00 -0600,1,Hat,30.00,,H1,pending,,,,0.00,",
        "#3,,paid,unfulfilled,18.00,0.00,1.44,19.44,,2.00,2026-03-04 12:00:00 -0600,"
        "1,Mug,10.00,,M1,pending,,Cash,0.00,0.00,1-7",
        "#3,,,,,,,,,,2026-03-04 12:00:00 -0600,1,Cup,10.00,,M2,pending,,,,2.00,",
    ],
    worth(5, 63),
    {
        "date": "Created at",
        "code": "Lineitem sku",
        "description": "Lineitem name",
        "quantity": "Lineitem quantity",
        "price": "Lineitem price",
    },
    {
        "no_code": "description",
        "marks": {"Financial Status": {"paid": "count", "voided": "skip_ticket"}},
    },
    {"ticket": "Name", "ticket_discount": "Discount Amount"},
)
LIGHTSPEED_LINES = Layout(
    [
        "ID,Date,Custom SKU,Description,Qty,Retail,Subtotal,Discount,Tax,Total,Customer,Source",
        "1,2026-03-04,D1,Dice,2,$5.00,$10.00,$0.00,8%,$10.80,,",
        "2,2026-03-04,G1,Game,1,$50.00,$50.00,$20.00,8%,$32.40,Ann Lee,",
        "3,2026-03-04,G2,Puzzle,-1,$20.00,-$20.00,-$5.00,8%,-$16.20,,",
    ],
    worth(2, 25),
    {"code": "Custom SKU", "price_total": "Subtotal"},
    more_columns={"discount": "Discount"},
)
LIGHTSPEED_LEDGER = Layout(
    [
        "Date,Receipt Number,Line Type,Customer Name,Quantity,Subtotal,Sales Tax,Discount,Total,"
        "Paid,Details,Register,User,Status,Sku",
        "2026-03-04 10:00:00,7,Sale,Ann Lee,3,28,2.24,2,30.24,,2 X Tee + 1 X Hat,Main,Pat,CLOSED,",
        "2026-03-04 10:00:00,7,Sale Line,,2,18,1.44,2,19.44,,Tee,Main,Pat,CLOSED,T1",
        "2026-03-04 10:00:00,7,Sale Line,,1,10,0.8,0,10.8,,Hat,Main,Pat,CLOSED,H1",
        "2026-03-04 10:00:00,7,Payment,,,,,,,30.24,Cash,Main,Pat,CLOSED,",
        "2026-03-04 11:00:00,8,Sale,,1,10,0.8,0,10.8,,1 X Hat,Main,Pat,VOIDED,",
        "2026-03-04 11:00:00,8,Sale Line,,1,10,0.8,0,10.8,,Hat,Main,Pat,,H1",
    ],
    worth(3, 28),
    {"description": "Details", "price_total": "Subtotal"},
    {
        "marks": {
            "Line Type": {"Sale Line": "count", "*": "skip"},
            "Status": {"CLOSED": "count", "VOIDED": "skip_ticket"},
        }
    },
)
LOYVERSE = Layout(
    [
        "Date,Receipt number,Receipt type,Category,SKU,Item,Variant,Quantity,Gross sales,Discounts,"
        "Net sales,Cost of goods,Gross profit,Taxes,POS,Cashier name,Customer name,Comment,Status",
        "3/4/26 9:00 AM,1-1,Sale,Bread,10001,Roll,,200.000,100.00,10.00,90.00,40.00,50.00,0.00,"
        "POS 1,Pat,,,Closed",
        "3/4/26 9:10 AM,1-2,Sale,Bread,10002,Loaf,,1.000,4.00,0.00,4.00,1.00,3.00,0.00,"
        "POS 1,Pat,Ann Lee,,Cancelled",
        "3/4/26 9:20 AM,1-3,Refund,Bread,10002,Loaf,,-1.000,-4.00,0.00,-4.00,-1.00,-3.00,0.00,"
        "POS 1,Pat,,,Closed",
    ],
    worth(199, 86),
    {"price_total": "Net sales", "cost_total": "Cost of goods"},
    {"marks": {"Status": {"Closed": "count", "Cancelled": "skip"}}},
)
POSHMARK = Layout(
    [
        "Sales Report",
        "Notes:",
        "Listing Date,Order Date,SKU,Order Id,Listing Title,Department,Category,Brand,Color,Size,"
        "Bundle Order?,Offer Order,NWT,Cost Price,Order Price,Seller Shipping Discount,"
        "Net Earnings,Buyer State,Buyer Zip Code,Buyer Username,Sales Tax (Paid by Buyer)",
        "01/15/2026,03/04/2026,S1,a1,Wool Coat,Women,Coats,Acme,Navy,8,N,Y,N,$18.00,$70.00,$2.02,"
        "$53.98,CA,90210,ann,$6.65",
        "02/01/2026,03/04/2026,,a2,Vintage Graphic Tee Size Large,Men,Shirts,,Black,L,N,N,N,,"
        "$13.00,$0.00,$10.05,NY,10001,sale,$1.15",
        "Totals,,,,,,,,,,,,,$18.00,$83.00,$2.02,$64.03,,,,$7.80",
    ],
    worth(2, 83),
    {"description": "Listing Title", "price": "Order Price"},
    {"no_code": "description"},
)
LAYOUTS = {name.lower(): found for name, found in globals().items() if isinstance(found, Layout)}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_day_is_right_or_held_until_its_settings_are_whole(export, layout):
    content = "|".join(layout.rows)
    for settings in ({}, {"columns": layout.columns}):
        day = export(content, **settings)
        if isinstance(day.reading, Lines) and not day.reading.bad:
            assert day.sent == layout.sent
    whole = export(content, columns=layout.columns | layout.more_columns, **layout.more)
    assert whole.sent == layout.sent
