import pytest

from bot.lab.lab import Lab


@pytest.fixture(autouse=True)
def without_the_worker(server, monkeypatch, request):
    """Drawing takes most of a tournament's time, so only a test "with_pictures" in its name does any."""

    async def run(lab, draw):
        return b"picture"

    server.env.settle_timeout = 60
    if "with_pictures" not in request.node.name:
        monkeypatch.setattr(Lab, "run", run)
