import httpx
import pytest

from app.practice.server import PracticeServer


@pytest.fixture
async def server():
    async with PracticeServer() as server:
        yield server


@pytest.fixture
async def client(server):
    """Paths are relative to the store's part of the API."""
    base_url = f"{server.base_url}/api/{server.store}/"
    headers = {"X-API-Key": server.api_key}
    async with httpx.AsyncClient(base_url=base_url, headers=headers) as client:
        yield client
