import pytest

from tests.prison.yard import Yard


@pytest.fixture
def yard():
    return Yard()
