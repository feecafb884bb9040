import csv
import io
from itertools import islice

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.errors import InputError
from incparse.tables.stimuli import read_stimuli
from incparse.tables.stimulus import Layout

ROWS = [("01", "While she dressed, the café closed."), ("02", 'He said "no" to us.')]
CSV = 'item,sentence\n01,"While she dressed, the café closed."\n02,"He said ""no"" to us."\n'


def read(content, name="items.csv", **layout):
    content = content.encode() if isinstance(content, str) else content
    return list(read_stimuli(io.BytesIO(content), name, Layout(**layout)).stimuli)


def sentences(content, name="items.csv", **layout):
    return [stimulus.sentence for stimulus in read(content, name, **layout)]


def texts(stimulus, parts):
    return [stimulus.sentence[part.start : part.end].strip() for part in parts]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (CSV, "items.csv"),
        (CSV, "standard input"),
        ("\ufeff" + CSV.replace("\n", "\r\n"), "ITEMS.CSV"),
        ("Stimuli,\n,\n" + CSV + ",\n\n", "items.csv"),
        (CSV.replace("item,sentence", "Item,Utterance"), "items.csv"),
        (CSV.removeprefix("item,sentence\n"), "items.csv"),
        ("item;SENTENCE\n" + "".join(f"{item};{text}\n" for item, text in ROWS), "items.csv"),
        ("item\tsentence\n" + "".join(f"{item}\t{text}\n" for item, text in ROWS), "items.txt"),
        (saved(workbook(notes=[["Read me"]], items=[["item", "sentence"], *ROWS])), "items.xlsx"),
    ],
    ids=range(9),
)
def test_a_table_reads_the_same_however_it_was_saved(content, name):
    found = [(each.sentence, each.words[0].cells, each.problem) for each in read(content, name)]
    assert found == [(row[1], row, "") for row in ROWS]


@pytest.mark.parametrize(
    ("header", "name"), [("", "a.txt"), ("", "a.csv"), ("sentence\n", "a.csv")]
)
def test_one_sentence_a_line_is_never_cut_at_commas_or_stops(header, name):
    lines = ["Yes, words, like these, matter. A lot.", '"Stop," he said, twice.', "Dogs\tbark"]
    assert sentences(header + "\n\n".join(lines[:2]), name) == lines[:2]
    assert sentences("\n".join(lines), "a.txt") == lines


def test_running_text_is_split_on_request():
    assert sentences("It ran. It\nfell.", "a.txt", running_text=True) == ["It ran.", "It\nfell."]


def test_a_value_that_could_be_a_column_name_does_not_hide_rows():
    assert len(read("id,kind,utterance\n1,filler,It ran.\n2,word,It fell.\n")) == 2


def test_two_sentence_columns_are_asked_for_by_name():
    table = "item,ambiguous,control,Question,Is it targeted?\n1,It ran.,It fell.,Did it run?,x\n"
    with pytest.raises(InputError, match="'ambiguous', 'control' could each"):
        read(table)
    found = read(table, columns=["Ambiguous", "control"])
    assert [(each.sentence, each.words[0].cells[-1]) for each in found] == [
        ("It ran.", "ambiguous"),
        ("It fell.", "control"),
    ]


def test_bad_rows_keep_their_place_and_spoil_no_other():
    rows = [b"1,", b"2,It ran, and fell.", b'3,"It ran.', b"4,Caf\xe9s shut.", b"5," + b"a " * 1001]
    found = read(b"\n".join([b"item,sentence", *rows, b'6,"It fell."']))
    causes = ["no sentence", "3 cells", "quotation mark", "UTF-8", "1,000 words"]
    assert [(each.line, each.words[0].cells[0]) for each in found] == [
        (item + 1, str(item)) for item in range(1, 7)
    ]
    assert all(cause in each.problem for cause, each in zip(causes, found, strict=False))
    assert (found[-1].sentence, found[-1].problem) == ("It fell.", "")


def test_bars_mark_regions_and_are_not_words():
    [stimulus] = read("While she dressed|, the baby | | cried|today.", "a.txt")
    assert texts(stimulus, stimulus.regions) == [
        "While she dressed",
        ", the baby",
        "",
        "cried",
        "today.",
    ]
    assert texts(stimulus, stimulus.words)[2:] == ["dressed,", "the", "baby", "cried", "today."]


def test_words_in_rows_are_gathered_into_sentences():
    stories = [['"Mr.', "Lee", 'ran."', "It", "fell"], ["Dogs", "bark."]]
    table = "word\tzone\titem\n" + "".join(
        f"{word}\t{zone}\t{item}\n"
        for item, story in enumerate(stories)
        for zone, word in enumerate(story, 1)
    )
    found = read(table, "stories.tok")
    assert [each.sentence for each in found] == ['"Mr. Lee ran."', "It fell", "Dogs bark."]
    assert found[1].words[1].cells == ("fell", "5", "0")


def test_words_given_as_one_sentence_are_never_split():
    assert sentences("sentence_id,word\n1,Go.\n1,Now.\n2,Yes\n") == ["Go. Now.", "Yes"]


def test_a_repeated_header_is_passed_over_but_a_word_that_spells_it_is_not():
    assert sentences(CSV + CSV) == [text for _, text in ROWS] * 2
    assert sentences("word\nThe\nword\nspread.\n") == ["The word spread."]


def test_a_missing_word_is_reported():
    [stimulus] = read("word,position\nThe,1\nbarked.,3\n")
    assert (stimulus.line, stimulus.problem[:21]) == (3, "word 3 follows word 1")


def test_a_target_word_does_not_make_a_table_of_words():
    assert sentences("word,sentence\nran,It ran.\nfell,It fell.\n") == ["It ran.", "It fell."]


def test_a_cell_merged_over_rows_belongs_to_each():
    rows = [["Study"], ["item", "sentence", "list"], [1, "It ran.", "x"], *3 * [[None, "It fell."]]]
    book = workbook(items=rows)
    for cells in ("A1:C1", "A3:A4", "C3:C5"):
        book["items"].merge_cells(cells)
    found = [stimulus.words[0].cells[::2] for stimulus in read(saved(book), "a.xlsx")]
    assert found == [("1", "x"), ("1", "x"), ("", "x"), ("", "")]


def test_a_workbook_gives_numbers_as_they_are_shown():
    book = workbook(items=[["item", "list", "sentence"], [1, 2.0, "It ran."]])
    book["items"]["A2"].number_format = "00"
    assert read(saved(book), "a.xlsx")[0].words[0].cells == ("01", "2", "It ran.")


def test_one_of_several_sheets_is_asked_for_by_name():
    content = saved(workbook(one=[["sentence"], ["It ran."]], two=[["sentence"], ["It fell."]]))
    with pytest.raises(InputError, match="'one', 'two'"):
        read(content, "a.xlsx")
    assert sentences(content, "a.xlsx", sheet="two") == ["It fell."]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (CSV.encode("utf-16"), "a.csv", "a.csv is not UTF-8"),
        (b"item,sentence\n", "a.csv", "a.csv has no rows"),
        (b"PK", "a.xlsx", "a.xlsx is not an xlsx"),
        (b"[1]", "a.json", "a.json: not in the form of a SyntaxGym"),
    ],
    ids=range(4),
)
def test_an_unusable_file_is_named_with_the_cause(content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


def test_a_large_table_is_read_as_it_is_needed():
    file = io.BytesIO(b"item,sentence\n" + b"1,The dog barked.\n" * 100_000)
    stimuli = read_stimuli(file, "a.csv", Layout())
    assert len(list(islice(stimuli.stimuli, 5))) == 5
    assert file.tell() < 50_000


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text('a0 ,;"\n\t=', max_size=8), min_size=1, max_size=5), st.sampled_from(",;"))
def test_cells_written_by_the_csv_module_come_back_unchanged(notes, delimiter):
    rows = [(note, "It ran.") for note in notes]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows([("note", "sentence"), *rows])
    assert [each.words[0].cells for each in read(file.getvalue())] == rows
