from app.core.settings import CloseSettings
from app.sources.closes.absent import absent_figures
from tests.sources.exports import DAY, NEXT


def test_a_named_figure_is_reported_only_if_no_close_has_it(given):
    columns = {"date": "Day", "grossSalesRetail": "Gross", "buyPaidCash": "Buys", "cashActual": ""}
    columns["cashVariance"] = "Over/Short"
    opened = given(f"Day,Gross,Buys\n{DAY},1,\n{NEXT},2,3\n", "z.csv", columns=columns)
    settings = CloseSettings(path="z.csv", columns=columns)
    [problem] = absent_figures(settings, (close for _, close in opened.read([DAY, NEXT])))
    assert problem.title == '"Over/Short" is not in the last 2 closes, so cashVariance is not sent.'
    assert absent_figures(settings, []) == []
