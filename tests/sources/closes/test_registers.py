from random import Random

import pytest

from app.core.errors import Setting
from app.core.readings import Conflict
from tests.sources.exports import CLOSE, DAY, as_xlsx, put, read, source

GROSS = {"grossSalesRetail": "Gross"}
FULL = "Gross: 100.00\nTax: 8.25\nCash: 40.00\n"


@pytest.fixture
def day(tmp_path):
    def day(files, *, add_up=True, folder="closes"):
        for name, content in files.items():
            put(tmp_path / folder / name.format(DAY), content)
        return read(source(tmp_path / folder, CLOSE, columns=GROSS, add_up=add_up))

    return day


def gross(close):
    assert close.problem is None
    return close.fields["grossSalesRetail"]


TWO_REGISTERS = [
    {"a {}.txt": f"Register: 1\n{FULL}", "b {}.txt": f"Register: 2\n{FULL}"},
    {"a {}.txt": f"Terminal ID: FRONT\n{FULL}", "b {}.txt": f"Terminal ID: BACK\n{FULL}"},
    {"{}.txt": f"Register #1\n{FULL}", "{} (1).txt": f"Register #2\n{FULL}"},
    {"a {}.txt": f"Z Number: 679\n{FULL}", "b {}.txt": f"Z Number: 112\n{FULL}"},
    {"reg1-{}.txt": FULL, "reg2-{}.txt": FULL},
    {"z-{}-R1.txt": FULL, "z-{}-R2.txt": FULL},
    {"Register 1/{}.txt": FULL, "Register 2/{}.txt": FULL},
    {"a {}.txt": "Gross: 150.00\n", "b {}.txt": "Gross: 50.00\n"},
    {"z.csv": f"Date,Register,Gross\n{DAY},1,100\n{DAY},2,100\n"},
    {"z.csv": f"Date,Register,Shift,Gross\n{DAY},1,1,150\n{DAY},1,2,50\n"},
    {"z.csv": f"Date,Register,Gross\n{DAY},1,100\n{DAY},2,100\n{DAY},Total,200\n"},
    {"z.csv": f"Date,Register,Gross\n{DAY},1,100\n{DAY},2,100\n{DAY},All,200\n"},
    {"z.csv": f"Date,Register,Gross\n{DAY},1,100\n{DAY},2,100\n{DAY},,200\n"},
    {"{}.csv": "Register,Gross,Tax\nFront,100,1\nBack,100,1\nTotal,200,2\n"},
    {"reg1 {}.txt": FULL, "reg2 {}.txt": FULL, "store {}.txt": "Gross: 200.00\nTax: 16.50\n"},
    {"{}.xlsx": as_xlsx(**{f"Reg {n}": [["Gross", 100], ["Tax", 8]] for n in (1, 2)})},
]


@pytest.mark.parametrize("files", TWO_REGISTERS)
def test_registers_add_up_even_with_equal_figures(day, files):
    assert gross(day(files)) == 200


@pytest.mark.parametrize("files", TWO_REGISTERS)
def test_without_the_setting_one_register_never_passes_for_the_store(day, files):
    assert day(files, add_up=False).problem.setting is Setting.CLOSES_ADD_UP


@pytest.mark.parametrize("add_up", [True, False])
@pytest.mark.parametrize(
    "files",
    [
        {"{}.txt": "Gross: 100\n", "{} (1).txt": "Gross: 100\n"},
        {"{}.txt": "Gross: 100\n", "backup/{} - Copy.txt": "Gross: 100\n"},
        {"a {}.txt": FULL, "b {}.txt": FULL},
        {"reg1 {}.txt": f"Register: 1\n{FULL}", "reg2 {}.txt": f"Register: 01\n{FULL}"},
        {
            "a {}.txt": f"Register: 1\nPrint No: 1\nTime: 2105\nManager PIN: 1\n{FULL}",
            "b {}.txt": f"REPRINT\nRegister: 1\nPrint No: 2\nTime: 9\nManager PIN: 2\n{FULL}",
        },
        {"z.csv": f"Date,Register,Gross\n{DAY},1,100\n{DAY},1,100\n"},
        {
            "{}.xlsx": as_xlsx(
                close=[["Gross", 100], ["Tax", 8]], hours=[["Noon", 60], ["Later", 40]]
            )
        },
    ],
)
def test_a_copy_or_a_reprint_counts_once(day, files, add_up):
    assert gross(day(files, add_up=add_up)) == 100


@pytest.mark.parametrize(
    "files",
    [
        {"a {}.txt": "Register: 1\nGross: 100\n", "b {}.txt": "Register: 1\nGross: 120\n"},
        {"reg1 {}.txt": "Gross: 100\n", "reg1 {} late.txt": "Gross: 120\n"},
        {"{}.txt": "Gross: 100\n", "{} - Copy.txt": "Gross: 120\n"},
        {"front {}.txt": "Gross: 100\n", "back {}.txt": "Gross: 100\n"},
    ],
)
def test_two_versions_or_what_may_be_a_copy_hold_the_day(day, files):
    assert isinstance(day(files), Conflict)


def test_figures_are_summed_but_not_rates_or_register_numbers(day):
    close = day(
        {
            "a {}.txt": "registerNo=1\nGross=10\nNet=9\ntaxRate=8.25\nbuyPaidCash=4\n",
            "b {}.txt": "registerNo=2\nGross=20\nNet=18\ntaxRate=8.25\n",
        }
    )
    assert close.fields == {"grossSalesRetail": 30, "buyPaidCash": 4}
    assert close.figures["Net"] == 27
    assert "registerNo, taxRate" in close.notes[-1]


def test_one_register_without_gross_sales_holds_the_sum(day):
    close = day({"reg1 {}.txt": FULL, "reg2 {}.txt": FULL.replace("Gross", "Takings")})
    assert "reg2" in close.problem.title


def test_however_many_copies_lie_about_each_register_counts_once(day):
    random = Random(3)
    for trial in range(25):
        amounts = [random.choice([0, 20, 20, 35]) for _ in range(random.randint(1, 4))]
        files = {
            f"{random.random():.6f}"[2:].translate(str.maketrans("0123456789", "abcdefghij"))
            + " {}.txt": f"Register: {number}\nGross: {amount}.00\nCopy: {copy}\n"
            for number, amount in enumerate(amounts, 1)
            for copy in range(random.randint(1, 3))
        }
        assert gross(day(files, folder=f"try-{trial}")) == sum(amounts)


def test_a_list_of_sales_is_not_added_up_as_closes(day):
    rows = "".join(f"{DAY},{n}.50\n" for n in range(201))
    assert "may list single sales" in day({"z.csv": f"Date,Gross\n{rows}"}).problem.title
