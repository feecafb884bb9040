import csv
import io
import tracemalloc

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.errors import InputError
from incparse.tables.layout import AmbiguityError, Layout
from incparse.tables.stimuli import read_stimuli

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
        (CSV.encode("cp1252"), "items.csv"),
        ("sep=,\n" + CSV, "items.csv"),
        (CSV.replace(",", "\t", 2).replace("02,", "02\t").encode("utf-16"), "items.txt"),
        (saved(workbook(items=[["item", "sentence"], *ROWS])), "standard input"),
    ],
    ids=range(13),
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
    assert sentences("It ran. It\nfell.", "a.txt", running_text=True) == ["It ran.", "It fell."]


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
    rows = [b"1,", b"2,It ran, and fell.", b'3,"It ran.', b"4,It\x07 shut.", b"5," + b"a " * 1001]
    found = read(b"\n".join([b"item,sentence", *rows, b'6,"It fell."']))
    causes = ["no sentence", "3 cells", "quotation mark", "U+0007", "1,000 words"]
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


def test_several_sheets_are_read_together_or_apart():
    versions = [["item", "bare", "comma"], [1, "If it rains we stay.", "If it rains, we stay."]]
    fillers = [["Sentence", "item"], ["It fell.", 2]]
    content = saved(workbook(notes=[["Please read this first."]], test=versions, fillers=fillers))
    stimuli = read_stimuli(io.BytesIO(content), "a.xlsx", Layout())
    rows = [
        dict(zip(stimuli.columns, each.words[0].cells, strict=True)) for each in stimuli.stimuli
    ]
    assert [(row["sheet"], row["item"], row["sentence_column"]) for row in rows] == [
        ("test", "1", "bare"),
        ("test", "1", "comma"),
        ("fillers", "2", ""),
    ]
    assert "without the sheet 'notes', unless you choose it" in stimuli.notes
    assert sentences(content, "a.xlsx", sheet=["FILLERS"]) == ["It fell."]
    assert sentences(content, "a.xlsx", columns=["bare"]) == ["If it rains we stay.", "It fell."]
    with pytest.raises(InputError, match=r"no sheet 'x'; it has .* 'test', 'fillers'"):
        read(content, "a.xlsx", sheet=["x"])


def test_a_line_break_in_a_cell_is_a_space():
    content = saved(workbook(items=[["sentence"], ["It ran._x000D_\nIt  fell."]]))
    assert sentences(content, "a.xlsx") == ["It ran. It fell."]


@pytest.mark.parametrize(
    ("heading", "merged", "columns"),
    [
        ([["Item", "Factors", None, "Sentence"], [None, "Voice", "Size"]], [], "Voice Size"),
        (
            [["Item", "Factors", None, "Sentence"], [None, "Voice", "Size"]],
            ["A1:A2", "D1:D2"],
            "Voice Size",
        ),
        ([["Item", "Factors"], [None, "Voice", "Size", "Sentence"]], [], "Voice Size"),
        ([["Item", "Noun", "Verb"], [None, "kind", "kind", "Sentence"]], [], "Noun_kind Verb_kind"),
    ],
)
def test_two_header_rows_name_the_columns_together(heading, merged, columns):
    book = workbook(items=[*heading, [1, "a", "b", "It ran."], [2, "c", "d", "It fell."]])
    for cells in merged:
        book["items"].merge_cells(cells)
    stimuli = read_stimuli(io.BytesIO(saved(book)), "a.xlsx", Layout())
    factors = [name.replace("_", " ") for name in columns.split()]
    assert stimuli.columns == ("Item", *factors, "Sentence")
    assert [each.sentence for each in stimuli.stimuli] == ["It ran.", "It fell."]


def test_an_item_number_that_is_typed_once_belongs_to_the_rows_below():
    table = (
        "item,condition,sentence\n1,a,It ran.\n,b,It fell.\n2,a,We ran.\n,b,We fell.\n,,Go on.\n"
    )
    labels = [each.words[0].cells[:2] for each in read(table)]
    assert labels == [("1", "a"), ("1", "b"), ("2", "a"), ("2", "b"), ("2", "")]
    assert [each.words[0].cells[0] for each in read(table, fill_down=["none"])][:2] == ["1", ""]


def test_each_guess_about_a_file_can_be_overruled():
    content = "Où~Quoi\nid~phrase\n1~The café’s shut.\n".encode("mac-roman")
    options = {"encoding": "mac-roman", "separator": "~", "header": "2"}
    assert sentences(content, "a.txt", **options) == ["The café’s shut."]
    assert sentences("a,1,It ran.\nb,2,It fell.", file_format="text")[0] == "a,1,It ran."
    assert sentences("Dogs bark\nCats sleep\n", header="none") == ["Dogs bark", "Cats sleep"]


def test_a_column_saved_as_unicode_text_loses_the_quotation_marks_that_excel_adds():
    content = '"If it rains, we stay."\r\nIt fell.\r\n'.encode("utf-16")
    assert sentences(content, "a.txt") == ["If it rains, we stay.", "It fell."]


@pytest.mark.parametrize(
    ("typed", "regions"),
    [
        ("The*dog*ran.", ["The", "dog", "ran."]),
        ("The old dog *ran* off.", ["The old dog", "ran", "off."]),
        ("The old dog / , it / ran.", ["The old dog", ", it", "ran."]),
        ("The_dog_ran.", ["The", "dog", "ran."]),
        ("The dog _ ran.", ["The dog", "ran."]),
        ("He and/or she ate 1/2 of it.", ["He and/or she ate 1/2 of it."]),
        ("See http://a.org/b/c_d/e now.", ["See http://a.org/b/c_d/e now."]),
    ],
)
def test_other_region_marks_are_found(typed, regions):
    stimulus = read(f"{typed}\nA cook sang.", "a.txt")[0]
    assert (texts(stimulus, stimulus.regions), stimulus.doubt) == (regions, "")


def test_a_mark_with_two_meanings_is_asked_about():
    typed = "The_old_dog ran off_home."
    with pytest.raises(AmbiguityError, match="is the _ in"):
        read(f"{typed}\n{typed}", "a.txt")
    found = [read(typed, "a.txt", region_mark=mark)[0] for mark in ("space", "_", "none")]
    assert [texts(each, each.regions) for each in found] == [
        ["The old dog", "ran", "off home."],
        ["The", "old", "dog ran off", "home."],
        [typed],
    ]


def test_unnamed_columns_that_make_one_sentence_are_asked_about():
    table = "item,start,verb,end\n1,The very old dog,ran,off.\n2,A rather young cat,fell,down.\n"
    with pytest.raises(AmbiguityError, match="'start', 'verb', 'end' look like the regions"):
        read(table)
    assert (
        sentences(table, region_columns=["start", "verb", "end"])[0] == "The very old dog ran off."
    )


@pytest.mark.parametrize(
    "typed",
    [
        "The <b>dog</b> ran.",
        "The dog&nbsp;ran.",
        "*The dog run.",
        "[The dog] ran.",
        "The dog^ran.",
        "The dog ran.\\nIt fell.",
        "The dog@1 ran.",
        "a;b;The dog ran.",
        '"amb" "The dog ran."',
        "2\tThe dog ran.",
        "12a. The dog ran.",
        "The cafÃ© shut.",
        "The cafŽ shut.",
    ],
)
def test_what_no_reader_saw_is_doubted(typed):
    *plain, marked = read("It cost $5, or 10% (a lot), at 9:30.\n" * 20 + typed, "a.txt")
    assert (plain[0].doubt, bool(marked.doubt)) == ("", True)


def test_a_list_of_quoted_titles_is_not_taken_for_cells():
    (stimulus,) = read('She read "Emma," "Persuasion," and "Ivanhoe."', "a.txt")
    assert stimulus.doubt == ""


def test_invisible_characters_are_no_part_of_a_word():
    assert sentences("The\u200b do\u00adg\u00a0ran.\ufeff", "a.txt") == ["The dog ran."]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (CSV.encode("utf-16-le"), "a.csv", "a.csv is not text"),
        (b"item,sentence\n", "a.csv", "a.csv has no rows"),
        (b"PK", "a.xlsx", "a.xlsx is not an xlsx"),
        (b"[1]", "a.json", "a.json: not in the form of a SyntaxGym"),
    ],
    ids=range(4),
)
def test_an_unusable_file_is_named_with_the_cause(content, name, cause):
    with pytest.raises(InputError, match=cause):
        read(content, name)


@pytest.mark.parametrize(
    ("header", "rows"),
    [("item,sentence", "{0},The dog barked.\n"), ("item,zone,word", "{0},1,Dogs\n{0},2,bark.\n")],
)
def test_the_rows_of_a_large_table_are_not_held_in_memory(header, rows, monkeypatch):
    monkeypatch.setattr("incparse.tables.table._SAMPLE_ROWS", 100)
    file = io.BytesIO(f"{header}\n{''.join(map(rows.format, 5_000 * [1]))}".encode())
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_stimuli(file, "a.csv", Layout()).stimuli) == 5_000
        assert tracemalloc.get_traced_memory()[1] < 600_000
    finally:
        tracemalloc.stop()


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.text('a0 ,;"\n\t=', max_size=8), min_size=1, max_size=5), st.sampled_from(",;"))
def test_cells_written_by_the_csv_module_come_back_unchanged(notes, delimiter):
    rows = [(note, "It ran.") for note in notes]
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows([("note", "sentence"), *rows])
    assert [each.words[0].cells for each in read(file.getvalue())] == rows
