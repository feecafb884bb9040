"""What a visitor to `incparse app --host` is refused."""

import json
import socket
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.fuzzing.targets import RELEASED, workbook_parts, zipped
from tests.ui.client import alerts, awaited, played, visiting
from tests.ui.controls import choose
from tests.ui.serving import served, settle


@pytest.fixture(scope="module")
def hub():
    """Stands in for Hugging Face, and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener


@pytest.fixture(scope="module")
def server(hub, tmp_path_factory):
    """It has downloaded nothing yet."""
    with ExitStack() as stack:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.getsockname()[1]}")
            patch.setenv("HF_HUB_CACHE", str(tmp_path_factory.mktemp("hub")))
            patch.setenv("HF_HUB_OFFLINE", "0")
            patch.setenv("NO_PROXY", "127.0.0.1")
            address, _ = stack.enter_context(served("--host", "127.0.0.1"))
        yield address


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").first.set_input_files(file)


def test_a_small_upload_that_unpacks_to_too_much_is_refused(visit):
    page = visit("measures")
    parts = workbook_parts([["sentence"], ["Dogs bark."]])
    upload(page, "a.xlsx", zipped(parts | {"padding": b" " * 3_000_000}))
    expect(page.get_by_role("alert")).to_contain_text("This server takes 2 MB here, once unpacked")


def test_a_link_cannot_start_a_download(server, hub):
    async def messages():
        async with visiting(server) as client:
            return alerts(await client.run("model=large"))

    assert "not set up on this server" in awaited(messages)
    with pytest.raises(BlockingIOError):
        hub.accept()


def test_a_saved_run_cannot_name_a_folder_of_the_server(visit):
    page = visit("errors")
    choose(page, "Gold trees", "A saved run")
    expect(page.get_by_label("Or its path on this machine")).to_have_count(0)
    run = json.loads((RELEASED / "run.json").read_bytes()) | {"parser": str(RELEASED / "default")}
    upload(page, "run.json", json.dumps(run).encode())
    expect(page.get_by_text("96.15").first).to_be_visible()
    settle(page)
    page.get_by_text("Open the player at").click()
    expect(page.get_by_role("alert")).to_contain_text("This server has the models")


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("sentence\n" + ("a(" * 70 + "\n") * 50, "6,000 tokens"),
        ("sentence,note\n" + "a " * 150 + "," + "x" * 300_000, "characters in the table"),
    ],
    ids=["few words of many tokens", "a long cell on every row"],
)
def test_little_text_cannot_ask_for_a_huge_table(server, text, refusal):
    async def messages():
        async with visiting(server) as client:
            box = await client.open(page="measures")
            return alerts(await client.run("", (box, text), "measures"))

    assert refusal in awaited(messages)


def test_requests_that_a_newer_one_has_replaced_are_dropped(server):
    async def hurry():
        async with visiting(server) as client:
            box = await client.open("beam=500")
            for number in range(30):
                await client.ask("", (box, f"{number} " + "dogs that saw " * 160))
            await client.ask("", (box, "Zebras graze."))
            answers = [played(await client.answer())]
            while "Zebras" not in answers[-1]:
                answers.append(played(await client.answer()))
            return answers

    assert len(awaited(hurry)) < 10
