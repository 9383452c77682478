import pytest


@pytest.fixture
def shop(shop):
    shop.configure(auto_catchup=True)
    return shop
