"""Tests of docs/PRD/tickets.md."""

import pytest

from fares import fare, refund


def test_ac_001_1_adult():
    assert fare(age=30) == 4


# AC-001-2
@pytest.mark.parametrize("age", [0, 11])
def test_child(age):
    assert fare(age) == 0


def test_party_of_ten():
    """AC-001-3: the discount starts at ten."""
    assert fare(age=30, party=10) == 3


class TestCancelled:
    def test_refund(self):
        """Covers AC-002-1."""
        assert refund(4, cancelled=True) == 4

    @pytest.mark.skip(reason="the harbour has no text gateway yet")
    def test_ac_002_2_text_message(self):
        raise NotImplementedError
