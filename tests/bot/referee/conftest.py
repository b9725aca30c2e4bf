import pytest

from tests.support.desk import Desk


@pytest.fixture
async def desk(database_url, die):
    async with Desk(database_url, die) as desk:
        yield desk
