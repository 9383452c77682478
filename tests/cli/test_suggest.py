import tomllib
from decimal import Decimal

import pytest

from app.system.home import Home
from app.system.keys import MemoryKeys
from tests.sources.suggest.registers import Register
from tests.sources.suggest.trying import age, table
from tests.support.program import Program

TOP = """store = "pc00001"  # the front register
base_url = "http://127.0.0.1:9"
timezone = "America/Chicago"
"""
SALES = '[sales]\npath = "sales"\n'


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return Home(tmp_path / "home")


@pytest.fixture
async def run(home, tmp_path):
    """The command line, with no key and no server."""
    async with Program(home, tmp_path, MemoryKeys({})) as program:
        yield program


async def test_it_prints_toml_and_writes_only_when_asked(home, run):
    register = Register(1)
    register.write(home.folder)
    age(home.folder)
    config = f'{TOP}{SALES}[daily_close]\npath = "closes"\n'
    home.config.write_text(config)

    shown = await run("suggest")
    assert (shown.code, home.config.read_text()) == (0, config)
    assert "Matches the register's own totals on 12 of 12 days (Net Sales)." in shown.out

    assert (await run("suggest", "--write")).code == 0
    written = home.config.read_text()
    assert written.startswith(TOP)
    assert tomllib.loads(written)["sales"] == {"path": "sales", **tomllib.loads(shown.out)["sales"]}
    tried = await run("resync", register.days[0], register.days[-1], "--dry-run", "--json")
    assert tried.code == 0
    cents = sum(value for _, value in register.truth().values())
    assert Decimal(tried.json["totals"]["sales"]["value"]) * 100 == cents

    again = await run("suggest", "--write")
    assert ("Nothing to add" in again.out, home.config.read_text()) == (True, written)


async def test_a_question_is_printed_with_its_answers_and_stays_text(home, run):
    marks = ["Sale", "Sale", "Sale", "Layaway", '"Jo ""B"" Doe\x1b[2J"']
    rows = [f"2026-03-02,A{n},5,{mark}" for n, mark in enumerate(marks)]
    table(home.folder / "sales" / "a.csv", "Date,SKU,Price,Line Type", rows)
    age(home.folder)
    home.config.write_text(TOP + SALES)

    result = await run("suggest", "--write")

    assert result.code == 1
    assert "QUESTION: 1 line on 1 day" in result.out
    assert 'Layaway = "skip" under [sales.marks."Line Type"]' in result.out
    assert "Doe" in result.out and "\x1b" not in result.out
    assert tomllib.loads(result.out) == {"sales": {"marks": {"Line Type": {"Sale": "count"}}}}
    assert not any("Doe" in file.read_text() for file in home.logs.glob("*"))


@pytest.mark.parametrize(
    ("config", "code", "words"), [(TOP, 2, "No source"), (TOP + SALES, 1, "PROBLEM")]
)
async def test_with_nothing_to_read_it_says_so(home, run, config, code, words):
    home.config.write_text(config)

    result = await run("suggest", "--write")

    assert (result.code, words in result.out + result.err) == (code, True)
    assert home.config.read_text() == config


@pytest.mark.parametrize(
    ("row", "is_offered"), [("2026-03-02,A1,5,Void", True), ("2026-03-02,A1,5,Sale", False)]
)
async def test_a_dry_run_points_to_it_while_settings_are_missing(home, run, row, is_offered):
    table(home.folder / "sales" / "a.csv", "Date,SKU,Price,Type", [row])
    age(home.folder)
    home.config.write_text(TOP + SALES)
    shown = await run("resync", "2026-03-02", "2026-03-02", "--dry-run")
    assert ("pos-catchup suggest" in shown.out) is is_offered
