import json
import shutil

import pytest

import incparse
from incparse.locations import CARD, UNIVERSE
from incparse.models.folder import save_model
from incparse.models.kind import VOCABULARY, WEIGHTS


@pytest.fixture
def folder(paper, tmp_path):
    return shutil.copytree(paper.folder, tmp_path / "mine")


def test_a_saved_model_is_the_same_model(paper, tmp_path):
    save_model(tmp_path, paper.network, {"seed": 7})
    again = incparse.load(tmp_path)
    assert (again.card["hash"], again.card["seed"]) == (paper.card["hash"], 7)
    assert again.read("Dogs bark.", 3).as_json() == paper.read("Dogs bark.", 3).as_json()


@pytest.mark.parametrize("name", [CARD, UNIVERSE, VOCABULARY, WEIGHTS])
@pytest.mark.parametrize("damage", ["missing", "cut short", b"", b"{}", b"[]"])
def test_a_damaged_file_is_refused_with_its_folder_named(folder, name, damage):
    file = folder / name
    if damage == "missing":
        file.unlink()
    else:
        file.write_bytes(file.read_bytes()[:-40] if damage == "cut short" else damage)
    with pytest.raises(incparse.InputError, match=r"mine.* (is damaged|is not a model folder)"):
        incparse.load(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda card: card.update(format_version=99), "upgrade incparse"),
        (lambda card: card.update(kind="unheard of"), "no known format and kind"),
        (lambda card: card["settings"].update(components=21), "size mismatch"),
        (lambda card: card["settings"].pop("tag_odds"), "tag_odds"),
    ],
)
def test_a_card_that_does_not_fit_is_refused(folder, change, cause):
    card = json.loads((folder / CARD).read_text())
    change(card)
    (folder / CARD).write_text(json.dumps(card))
    with pytest.raises(incparse.InputError, match=cause):
        incparse.load(folder)
