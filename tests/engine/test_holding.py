from app.core.errors import Cause
from app.core.outcomes import State
from app.core.questions import Change
from app.engine.status.attention import Action
from tests.support.shop import BUYS, CLOSE, SALES, ago, span


async def test_a_bad_line_holds_its_day_alone_until_the_file_is_mended(shop):
    good = shop.spoil(BUYS, ago(4))
    await shop.start()
    request = await shop.ask(ago(5), ago(3), [BUYS])
    assert (request.result, shop.server.db.days(BUYS)) == ("1 held, 2 sent", [ago(5), ago(3)])
    [item] = shop.attention()
    assert (item.bad[0].row, item.bad[0].file.endswith(f"buys-{ago(4)}.csv")) == (2, True)
    assert shop.service.overview().health == "needs_attention"
    shop.rewrite(BUYS, ago(4), good)
    await shop.completes(request)
    assert (shop.differences(span(5, 3), [BUYS]), shop.attention()) == ([], [])


async def test_sending_the_valid_lines_leaves_the_day_partial_until_it_is_mended(shop):
    good = shop.spoil(SALES, ago(4))
    await shop.start()
    request = await shop.ask(ago(4), types=[SALES])
    shop.service.act(*shop.attention(), Action.SEND_VALID)
    assert (await shop.tried(request.request_id)).counts == {State.PARTIAL: 1}
    assert (shop.server.db.count(SALES), shop.service.views.last_success()) == (9, None)
    shop.rewrite(SALES, ago(4), good)
    await shop.completes(request)
    assert shop.differences([ago(4)], [SALES]) == []


async def test_ignoring_the_code_lifts_the_hold(shop):
    shop.configure(check_against="")
    code = shop.spoil(SALES, ago(4))[0]["code"]
    await shop.start()
    request = await shop.ask(ago(4), types=[SALES])
    await shop.service.change_settings([Change(("sales", "ignore_codes"), (code,))])
    await shop.completes(request)
    assert (shop.server.db.count(SALES), code in shop.home.config.read_text()) == (9, True)


async def test_a_voided_sale_is_set_to_zero_even_if_its_first_upload_was_never_confirmed(shop):
    shop.configure(check_against="")
    voided, *kept = shop.rows(SALES, ago(4))
    shop.server.faults.always("lost_reply")
    await shop.start()
    request = await shop.ask(ago(4), types=[SALES])
    await shop.stop()
    shop.server.faults.clear()
    shop.rewrite(SALES, ago(4), kept)
    await shop.start()
    await shop.completes(request)
    [row] = [row for row in shop.server.db.rows(SALES, ago(4)) if row["code"] == voided["code"]]
    assert (row["quantity"], row["price"], row["cost"]) == (0, 0, 0)


async def test_an_export_that_lost_most_of_its_lines_is_held_until_a_person_says_so(shop):
    shop.configure(check_against="")
    await shop.start()
    await shop.ask(ago(4), types=[SALES])
    kept = shop.rows(SALES, ago(4))[::9]
    shop.rewrite(SALES, ago(4), kept)
    request = await shop.ask(ago(4), types=[SALES])
    assert shop.differences([ago(4)], [SALES]) == []
    shop.service.act(*shop.attention(Cause.CODES_GONE), Action.SEND_ANYWAY)
    await shop.completes(request)
    assert shop.server.db.totals(SALES).quantity == sum(int(row["quantity"]) for row in kept)


async def test_a_close_that_lost_a_field_is_held_until_a_person_says_so(shop):
    await shop.start()
    await shop.ask(ago(4), types=[CLOSE])
    shop.rewrite(CLOSE, ago(4), [shop.rows(CLOSE, ago(4))[0] | {"cashActual": ""}])
    request = await shop.ask(ago(4), types=[CLOSE])
    assert shop.differences([ago(4)], [CLOSE]) == []
    shop.service.act(*shop.attention(Cause.FIELDS_GONE), Action.SEND_ANYWAY)
    await shop.completes(request)
    assert shop.server.db.rows(CLOSE, ago(4))[0]["cashActual"] is None


async def test_a_thin_close_replaces_another_programs_only_after_one_confirmation(shop):
    shop.store.seed(shop.server.db, span(8, 4), [CLOSE])
    await shop.start()
    request = await shop.ask(ago(8), ago(7), [CLOSE], request_id="pc80586_resync_1")
    assert (request.result, shop.uploads(CLOSE)) == ("2 held", {})
    assert (await shop.ask(ago(3), types=[CLOSE])).complete
    assert (await shop.resync(ago(4), types=[CLOSE])).complete
    shop.service.act(*shop.attention(Cause.UNCONFIRMED_MAPPING), Action.CONFIRM)
    await shop.completes(request)
    assert (await shop.ask(ago(6), types=[CLOSE], request_id="pc80586_resync_2")).complete


async def test_replace_existing_needs_no_confirmation(shop):
    shop.configure(replace_existing=True)
    await shop.start()
    assert (await shop.ask(ago(6), types=[CLOSE], request_id="pc80586_resync_1")).complete


async def test_a_boundary_from_a_week_of_closes_is_confirmed_first(shop):
    shop.stock(days=60)
    for day in span(60, 8):
        shop.file(CLOSE, day).unlink()
    await shop.start()
    request = await shop.ask(ago(3), types=[], report_boundary=True)
    assert shop.server.db.boundary is None
    shop.service.act(*shop.attention(Cause.UNCONFIRMED_BOUNDARY), Action.CONFIRM)
    await shop.completes(request)
    assert shop.server.db.boundary == ago(7)


async def test_an_unplugged_folder_is_not_no_data_and_goes_when_it_is_back(shop):
    (shop.exports / "sales").rename(shop.exports / "away")
    await shop.start()
    request = await shop.ask(ago(4), ago(3))
    assert request.result == "2 waiting, 4 sent"
    assert not any(item.urgent for item in shop.attention())
    await shop.until(lambda: shop.service.overview().health == "needs_attention", step=30)
    (shop.exports / "away").rename(shop.exports / "sales")
    await shop.completes(request, step=30)
    assert shop.differences(span(4, 3)) == []
    await shop.until(lambda: not shop.attention(), step=30)


async def test_an_earliest_date_in_the_future_is_never_reported(shop):
    shop.configure(earliest_date=ago(-9000))
    await shop.start()
    request = await shop.ask(ago(3), types=[], report_boundary=True)
    assert (request.counts, shop.server.db.boundary) == ({State.HELD: 1}, None)


async def test_a_row_whose_cells_have_shifted_puts_no_name_in_the_journal(shop):
    text = f"date,customer,code,price\n{ago(3)},Ann,A1,5\n{ago(3)},Quill, Zebulon,A2,6\n"
    shop.file(SALES, ago(3)).write_text(text)
    await shop.start()
    [outcome] = shop.outcomes(await shop.ask(ago(3), types=[SALES]))
    assert [(line.row, line.code) for line in outcome.bad] == [(3, "")]
