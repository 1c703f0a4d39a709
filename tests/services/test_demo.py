import pytest

from runtwice.books.record import Concern, Status
from runtwice.services.demo import make_demo
from runtwice.services.hands import list_hands


@pytest.mark.parametrize("hands", [11, 12, 20, 80])
def test_a_sample_of_any_size_has_every_concern_that_one_station_can_have(ledger, hands):
    make_demo(ledger, hands)
    concerns = {concern for listing in list_hands(ledger) for concern in listing.concerns}
    assert concerns == set(Concern) - {Concern.CONFLICT, Concern.NEWER, Concern.OVERLAP}
    assert {listing.status for listing in list_hands(ledger)} == set(Status) - {Status.ABANDONED}
