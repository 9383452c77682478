from datetime import date
from itertools import product

import pytest

from app.core.day_status import DayStatus, Evidence, Presence, TypeStatus, Upload
from app.core.outcomes import Outcome, State
from app.core.readings import DataType

WHOLE, PART = Upload(True, 0), Upload(False, 0)
OTHERS = TypeStatus(evidence=Evidence.PRESENT)
EMPTY = TypeStatus(Outcome(State.NO_DATA))


def test_only_an_accepted_upload_or_the_servers_counts_say_that_a_day_is_there():
    for state, upload, evidence in product([None, *State], [None, WHOLE, PART], Evidence):
        presence = TypeStatus(state and Outcome(state), upload, evidence).presence
        assert presence is not Presence.SENT or upload is WHOLE
        assert presence is not Presence.SENT_BY_OTHER or evidence is Evidence.PRESENT


@pytest.mark.parametrize(
    ("types", "presence"),
    [
        ((TypeStatus(), TypeStatus(), OTHERS), Presence.UNKNOWN),
        ((OTHERS, EMPTY, TypeStatus()), Presence.SENT_BY_OTHER),
        ((EMPTY, TypeStatus(upload=WHOLE), EMPTY), Presence.SENT),
        (
            (TypeStatus(upload=WHOLE), OTHERS, TypeStatus(evidence=Evidence.MISSING)),
            Presence.MISSING,
        ),
        ((EMPTY, EMPTY, EMPTY), Presence.NO_DATA),
    ],
)
def test_a_day_stands_as_its_sales_do_unless_another_type_has_trouble(types, presence):
    assert DayStatus(date(2026, 3, 1), dict(zip(DataType, types, strict=True))).presence is presence
