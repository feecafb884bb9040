"""One server and one browser for all the page tests."""

import pytest

from tests.ui.serving import RUNS, Runs, chromium, served, settle


@pytest.fixture(scope="session")
def server():
    """The address of `incparse app`, with no slash at the end."""
    with served() as (address, _):
        yield address


@pytest.fixture(scope="session")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def visit(server, browser):
    """visit("ranks?bins=6") gives that page, fully drawn, in a fresh 1280×720 window.

    Keywords go to Playwright's new_context. The test fails if a page throws, shows an
    exception, or asks anything of another host.
    """
    pages, faults = [], []

    def note_foreign(request):
        if request.url.startswith("http") and not request.url.startswith(server):
            faults.append(f"request to {request.url}")

    def open_page(path="", **options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}, **options})
        context.set_default_timeout(60_000)
        page = context.new_page()
        pages.append(page)
        RUNS[page] = Runs(page)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", note_foreign)
        page.goto(f"{server}/{path}")
        settle(page)
        return page

    yield open_page
    for page in pages:
        faults += page.get_by_test_id("stException").all_inner_texts()
        page.context.close()
    assert not faults
