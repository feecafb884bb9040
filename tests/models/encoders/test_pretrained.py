"""Downloading a pretrained model, from a stand-in for the Hub into an empty cache."""

import json
import shutil
from hashlib import sha256
from pathlib import Path

import huggingface_hub
import pytest
from huggingface_hub.utils import httpx

from incparse import InputError
from incparse.models.encoders.pretrained import pretrained, revision_of
from incparse.models.folder import load_model, read_card, save_model

TINY_GPT2 = Path(__file__).parents[2] / "released" / "tiny-gpt2"
FILES = sorted(file.name for file in TINY_GPT2.iterdir())
NAME = "example/tiny"


class Hub:
    def __init__(self):
        self.main, self.interrupt_at, self.requests = "a" * 40, None, []

    def answer(self, request):
        self.requests.append(request.url.path)
        *_, verb, revision, name = request.url.path.split("/")
        headers = {"X-Repo-Commit": self.main if revision == "main" else revision}
        if verb != "resolve" or name not in FILES:
            return httpx.Response(404, headers=headers | {"X-Error-Code": "EntryNotFound"})
        if name == self.interrupt_at:
            raise KeyboardInterrupt
        content = (TINY_GPT2 / name).read_bytes()
        headers["ETag"] = sha256(content).hexdigest()
        return httpx.Response(200, headers=headers, content=content)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    hub = Hub()
    client = httpx.Client(transport=httpx.MockTransport(hub.answer))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.get_session(), "send", client.send)
    return hub


def assert_whole(name):
    tokenizer, _ = pretrained(name)
    assert (len(tokenizer.encode("dogs")), tokenizer.eos_token) == (4, "</s>")


@pytest.mark.parametrize(
    "file", ["config.json", "tokenizer_config.json", "tokenizer.json", "model.safetensors"]
)
def test_an_interrupted_download_is_finished_the_next_time(hub, file):
    hub.interrupt_at = file
    with pytest.raises(KeyboardInterrupt):
        pretrained(NAME)
    hub.interrupt_at = None
    assert_whole(NAME)


def test_weights_that_were_left_without_their_tokeniser_get_it(hub):
    for file in ("config.json", "model.safetensors"):
        huggingface_hub.hf_hub_download(NAME, file)
    assert_whole(NAME)


def test_nothing_is_sent_once_a_model_is_downloaded(hub):
    pretrained(NAME)
    hub.requests.clear()
    assert_whole(NAME)
    assert hub.requests == []


def test_a_recorded_revision_is_downloaded_after_the_main_branch_has_moved(hub, tmp_path):
    recorded = revision_of(NAME)
    assert recorded == hub.main
    shutil.rmtree(tmp_path / "models--example--tiny")
    hub.main, hub.requests = "b" * 40, []
    pretrained(NAME, revision=recorded)
    assert {path.split("/")[-2] for path in hub.requests if "/resolve/" in path} == {recorded}


def test_a_models_hash_depends_on_the_revision_that_it_was_built_on(hub, tmp_path, monkeypatch):
    monkeypatch.chdir(TINY_GPT2.parent)
    released, hashes = load_model(Path("large")), []
    for hub.main in ("a" * 40, "b" * 40):
        shutil.rmtree(tmp_path / "models--example--tiny", ignore_errors=True)
        settings = released.settings | {"language_model": NAME}
        network = type(released)(settings, released.vocabulary, released.universe)
        network.load_state_dict(released.state_dict())
        save_model(tmp_path / "model", network, {})
        card = read_card(tmp_path / "model")
        assert card["settings"]["language_model_revision"] == hub.main
        assert load_model(tmp_path / "model").settings == card["settings"]
        hashes.append(card["hash"])
    assert hashes[0] != hashes[1]

    card["settings"]["language_model_revision"] = "a" * 40
    (tmp_path / "model" / "model.json").write_text(json.dumps(card))
    with pytest.raises(InputError, match="damaged"):
        load_model(tmp_path / "model")


def test_gpt2_is_pinned(hub):
    assert revision_of("openai-community/gpt2") == "607a30d783dfa663caf39e06633721c8d4cfcd7e"


def test_a_local_folder_without_its_tokeniser_is_refused(tmp_path):
    shutil.copytree(TINY_GPT2, tmp_path / "model", ignore=shutil.ignore_patterns("tokenizer*"))
    with pytest.raises(InputError, match="files of its tokeniser are missing"):
        pretrained(str(tmp_path / "model"))
