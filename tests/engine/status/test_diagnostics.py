from app.core.readings import DataType
from tests.support.shop import ago

CLOSE = DataType.DAILY_CLOSE


async def test_check_reports_a_named_figure_that_the_last_14_closes_lack(shop):
    for age, name in ((15, "Tips"), (14, "Fees")):
        shop.rewrite(CLOSE, ago(age), [shop.rows(CLOSE, ago(age))[0] | {name: "1.00"}])
    folder = str(shop.file(CLOSE, ago(1)).parent)
    shop.configure(
        daily_close={"path": folder, "columns": {"tipsPaid": "Tips", "feesPaid": "Fees"}}
    )
    await shop.start()
    titles = [v.problem.title async for v in shop.service.check_all() if v.problem]
    assert titles == ['"Tips" is not in the last 14 closes, so tipsPaid is not sent.']
