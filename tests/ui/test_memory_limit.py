"""A served app stays within its memory limit, serves a class meanwhile, and recovers."""

import asyncio
from contextlib import AsyncExitStack

import psutil
import pytest
from streamlit.testing.v1 import AppTest

from incparse.locations import home
from tests.ui.client import alerts, awaited, played, visiting
from tests.ui.serving import served

LIMIT_MB = 1200
FULL = "This server is short of memory"


@pytest.fixture
def small_server(monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "1")
    with served("--host", "127.0.0.1", "--memory", str(LIMIT_MB)) as started:
        yield started


async def upload_treebank(client):
    """The page's messages after an upload of 9 MB."""
    elements = await client.choose("errors", "Gold trees", "Your treebank")
    await client.upload(elements, "big.mrg", b"(S (NN a))" * 900_000)
    return alerts(await client.run(page="errors"))


def test_uploads_are_refused_at_the_limit_and_accepted_once_tabs_close(small_server):
    address, process = small_server

    def used_mb():
        return psutil.Process(process.pid).memory_info().rss / 1e6

    async def visit():
        async with visiting(address) as lecturer:
            box = await lecturer.open(page="measures")
            typed = (box, "Zebras graze slowly.")

            async def table():
                elements = await lecturer.run("", typed, "measures")
                return b"".join(each.dataframe.SerializeToString() for each in elements)

            assert b"Zebras" in await table()
            async with AsyncExitStack() as tabs:
                # No run of the page comes between these uploads, which would pass the limit.
                greedy = await tabs.enter_async_context(visiting(address))
                elements = await greedy.choose("errors", "Gold trees", "Your treebank")
                for _ in range(LIMIT_MB // 20):
                    await greedy.upload(elements, "big.mrg", bytes(15_000_000))
                for _ in range(20):  # the server may have freed some memory since
                    if refusal := await upload_treebank(greedy):
                        break
                assert f"{FULL}, so it cannot take big.mrg now" in refusal

                for number in range(7000, 7030):
                    student = await tabs.enter_async_context(visiting(address))
                    assert str(number) in played(await student.run(f"sentence={number}+ran&beam=1"))
                assert b"Zebras" in await table()
                assert used_mb() < LIMIT_MB

            # No tab closes after the greedy one, so Streamlit alone would never drop it.
            for _ in range(60):
                await asyncio.sleep(2)
                if not (refusal := await upload_treebank(lecturer)):
                    break
            assert not refusal

    awaited(visit)


def test_a_full_server_tells_a_new_tab_why_it_is_refused(monkeypatch):
    async def visit():
        async with visiting(address) as client:
            return await client.run()

    monkeypatch.setenv("INCPARSE_MEMORY_MB", "1")
    with served("--host", "127.0.0.1") as (address, _):
        elements = awaited(visit)
    assert f"{FULL}, so it cannot open another tab" in alerts(elements)
    assert not played(elements)


def test_the_app_also_runs_with_no_server():
    app = AppTest.from_file(home() / "app.py", default_timeout=300).run()
    assert not app.exception
    assert not app.error
    assert app.text_input(key="sentence").value
