"""Damaged and outsized input is read, or refused with a message. See also benchmarks/fuzz.py."""

import io
import json
import random
import shutil
import struct
import tracemalloc
from contextlib import suppress
from xml.etree import ElementTree
from zipfile import ZIP_BZIP2, ZipFile

import pytest

import incparse
from incparse.classroom.lessons import read_lessons
from incparse.errors import InputError
from incparse.evaluation.mistakes import mistakes
from incparse.evaluation.saving import run_from_json
from incparse.figures.figure import tree_figure
from incparse.inputs import archives
from incparse.measures.export import write_workbook
from incparse.tables.layout import Layout
from incparse.tables.stimuli import read_stimuli
from incparse.tables.syntaxgym import read_suite
from incparse.trees.brackets import tree_from_string
from incparse.trees.tree import Tree
from incparse.trees.treebank import read_treebank, treebank_from_contents
from tests.fuzzing.mutations import mutated
from tests.fuzzing.targets import RELEASED, TARGETS, workbook_parts, zipped

SHEET, BOOK = "xl/worksheets/sheet1.xml", "xl/workbook.xml"


def sentences(content, name="a.xlsx"):
    return [each.sentence for each in read_stimuli(io.BytesIO(content), name, Layout()).stimuli]


@pytest.fixture
def parts():
    return workbook_parts([["sentence"], ["Dogs bark."]])


@pytest.mark.parametrize("name", TARGETS)
def test_a_reader_takes_its_samples_and_at_worst_refuses_their_mutants(name, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "0")  # a page sets it; this puts it back afterwards
    target, chance = TARGETS[name], random.Random(1)
    for seed in target.seeds():
        target.run(seed)
        for _ in range(2 if name == "links" else 15):
            with suppress(InputError):
                target.run(mutated(seed, chance))


@pytest.mark.parametrize("character", "\0\x07\uffff")
def test_a_control_character_spoils_neither_a_figure_nor_a_workbook(character):
    figure = tree_figure(Tree("NN", (), f"a{character}b"))
    assert "a\ufffdb" in ElementTree.fromstring(figure.render("svg")).itertext()
    assert figure.render("png").startswith(b"\x89PNG")
    write_workbook(content := io.BytesIO(), ["word"], [[f"a{character}b"]])
    assert "a\ufffdb" in ElementTree.fromstring(ZipFile(content).read(SHEET)).itertext()


@pytest.mark.parametrize("change", [2**63, 10**400, -1, float("inf")])
def test_a_run_with_an_impossible_rank_is_refused(change):
    saved = json.loads((RELEASED / "run.json").read_bytes())
    saved["cases"][0]["ranks"][0][1] = change
    with pytest.raises(InputError, match="is damaged"):
        run_from_json("run.json", json.dumps(saved).encode())


def test_a_run_of_a_later_format_asks_for_an_upgrade():
    with pytest.raises(InputError, match="upgrade incparse"):
        run_from_json("run.json", b'{"format": "incparse run 2"}')


def test_half_a_character_in_json_is_refused():
    suite = TARGETS["suites"].seeds()[0].replace(b"Dogs", b"\\ud800")
    with pytest.raises(InputError, match="not in the form of a SyntaxGym suite"):
        read_suite(suite, "a.json")


def test_a_small_suite_cannot_stand_for_endless_empty_regions(monkeypatch):
    monkeypatch.setattr("incparse.tables.syntaxgym.MAX_REGIONS", 2_500)
    regions = [{"region_number": 1_000, "content": "Go"}]
    items = [{"conditions": [{"condition_name": "a", "regions": regions}]}] * 3
    with pytest.raises(InputError, match="item 3: the suite has over 2,500 regions"):
        read_suite(json.dumps({"items": items}).encode(), "a.json")


def test_a_workbook_that_unpacks_to_too_much_is_refused(parts, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_MB", 1)
    with pytest.raises(InputError, match="unpacks to over 1 MB; save the table as CSV"):
        sentences(zipped(parts | {"xl/styles.xml": b" " * 1_000_001}))


def test_a_workbook_that_understates_its_size_is_not_unpacked(parts):
    content = bytearray(zipped(parts | {BOOK: parts[BOOK] + b" " * 30_000_000}))
    struct.pack_into("<I", content, content.rindex(BOOK.encode()) - 22, len(parts[BOOK]))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="is damaged"):
            sentences(bytes(content))
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


def test_a_zip_whose_unpacking_could_not_be_stopped_is_refused():
    with pytest.raises(InputError, match="not compressed in the usual way"):
        treebank_from_contents([("a.zip", zipped({"a.mrg": b"(NN dog)"}, ZIP_BZIP2))])


def test_a_workbook_cannot_have_one_sheet_read_over_and_over(parts):
    start = parts[BOOK].index(b"<sheet ")
    entry = parts[BOOK][start : parts[BOOK].index(b"</sheets>")]
    parts[BOOK] = parts[BOOK].replace(entry, entry * 90)
    parts[SHEET] = parts[SHEET].replace(b"<sheetData>", b" " * 100_000 + b"<sheetData>")
    with pytest.raises(InputError, match="is damaged"):
        sentences(zipped(parts))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'r="A2"', b'r="ZZZ2"', "over 1,000 columns in row 2"),
        (b'<row r="2"', b'<row r="99999999999"', "is damaged"),
    ],
)
def test_a_cell_far_out_in_a_sheet_is_refused(parts, monkeypatch, old, new, cause):
    monkeypatch.setattr("incparse.tables.workbooks.XLSX_ROWS", 1_000)
    with pytest.raises(InputError, match=cause):
        sentences(zipped(parts | {SHEET: parts[SHEET].replace(old, new)}))


def test_a_table_may_have_a_thousand_columns():
    assert sentences(b"sentence" + b",x" * 999 + b"\nDogs bark.", "a.csv") == ["Dogs bark."]
    with pytest.raises(InputError, match=r"a\.csv, line 1: over 1,000 columns"):
        sentences(b"sentence" + b",x" * 1_000 + b"\nDogs bark.", "a.csv")


def test_an_endless_tree_costs_only_itself():
    content = b"(S" + b" (NN a)" * 30_000 + b")\n(NN dog)"
    treebank = treebank_from_contents([("a.mrg", content)])
    assert list(map(str, treebank.trees)) == ["(NN dog)"]
    assert list(map(str, treebank.malformed)) == ["a.mrg, line 1: the tree has over 30,000 nodes"]


def test_every_wrong_bracket_of_an_absurd_parse_is_still_charged_to_a_mistake():
    gold = tree_from_string("(S " * 4_000 + "(NN a) (NN b)" + ")" * 4_000)
    parse = tree_from_string("(X " + "(S " * 3_000 + "(NN a)" + ")" * 3_000 + " (NN b))")
    assert sum(mistake.brackets for mistake in mistakes(gold, parse)) == 7_001


def test_hidden_copies_and_folders_are_not_taken_for_files(tmp_path, monkeypatch):
    (tmp_path / "old.mrg").mkdir()
    (tmp_path / "old.toml").mkdir()
    (tmp_path / "a.mrg").write_text("(NN dog)")
    (tmp_path / "deep.toml").write_text("title = " + "[" * 5_000)
    for name in ("._a.mrg", "._a.toml"):
        (tmp_path / name).write_bytes(b"\0\5\x16\7\xff")
    assert list(map(str, read_treebank([tmp_path]).trees)) == ["(NN dog)"]
    monkeypatch.setenv("INCPARSE_LESSONS", str(tmp_path))
    assert [fault.partition(":")[0] for fault in read_lessons()[1]] == ["deep.toml", "old.toml"]


@pytest.mark.parametrize(
    ("kind", "settings", "fault"),
    [
        ("default", {"lstm_width": 30_000}, "a larger network"),
        ("default", {"node_width": 30_000}, "a larger network"),
        ("default", {"clue_width": 30_000}, "a larger network"),
        ("paper", {"components": 30_000, "child_blocks": 0}, "a larger network"),
        ("default", {"dropout": float("nan")}, "not a number"),
    ],
)
def test_impossible_settings_are_refused_before_the_network_is_made(
    tmp_path, kind, settings, fault
):
    folder = shutil.copytree(RELEASED / kind, tmp_path / "mine")
    card = json.loads((folder / "model.json").read_bytes())
    card["settings"] |= settings
    (folder / "model.json").write_text(json.dumps(card))
    with pytest.raises(InputError, match=f"mine is damaged: .* {fault}"):
        incparse.load(folder)


@pytest.mark.parametrize("count", [True, 1.0])
def test_a_count_in_a_card_may_be_spelled_another_way(tmp_path, count):
    folder = shutil.copytree(RELEASED / "paper", tmp_path / "mine")
    card = json.loads((folder / "model.json").read_bytes())
    card["settings"]["tags_proposed"] = count
    (folder / "model.json").write_text(json.dumps(card))
    assert next(incparse.load(folder).parse("Dogs bark")).leaves() == ["Dogs", "bark"]


def test_one_changed_bit_in_the_weights_is_noticed(tmp_path):
    folder = shutil.copytree(RELEASED / "paper", tmp_path / "mine")
    weights = bytearray((folder / "weights.safetensors").read_bytes())
    weights[-1] ^= 1
    (folder / "weights.safetensors").write_bytes(weights)
    with pytest.raises(InputError, match="mine is damaged"):
        incparse.load(folder)
