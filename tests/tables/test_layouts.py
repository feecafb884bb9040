"""The same experiment gives the same sentences and regions in every layout that labs use."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from incparse.tables.layout import AmbiguityError, Layout
from incparse.tables.stimuli import read_stimuli
from incparse.tables.stimulus import NO_ROW

REGIONS = st.sampled_from(["the old dog", "saw a cat,", "which ran", "on Zoë’s roof", "and fell"])
SENTENCES = st.lists(REGIONS, min_size=2, max_size=2).map(
    lambda regions: ["Last night", *regions, "again."]
)
EXPERIMENTS = st.lists(SENTENCES, min_size=2, max_size=4)


def read(content, name="a.csv", **layout):
    return list(read_stimuli(io.BytesIO(content.encode()), name, Layout(**layout)).stimuli)


def regions_of(stimulus):
    return [stimulus.sentence[region.start : region.end] for region in stimulus.regions]


def as_csv(rows):
    csv.writer(file := io.StringIO()).writerows(rows)
    return file.getvalue()


def marked(mark):
    def write(items, _):
        return "a.csv", as_csv([("item", "sentence"), *((n, mark.join(each)) for n, each in items)])

    return write


def region_columns(items, _):
    return "a.csv", as_csv([("item", "r1", "r2", "r3", "r4"), *((n, *each) for n, each in items)])


def region_rows(items, shuffle):
    rows = [(n, at, text) for n, each in items for at, text in enumerate(each, 1)]
    shuffle(rows)
    return "a.csv", as_csv([("item", "region", "text"), *rows])


def word_rows(items, shuffle):
    rows = []
    for number, regions in items:
        words = [(at, word) for at, text in enumerate(regions) for word in text.split()]
        rows += [(number, position, *word) for position, word in enumerate(words)]
    shuffle(rows)
    return "a.csv", as_csv([("sent_id", "word_pos", "region", "word"), *rows])


def linger(items, _):
    def chunks(regions):
        return " ".join(text.replace(" ", "_") for text in regions)

    return "items", "".join(f"# e {n} a\n{chunks(each)}\n? Did it? Y\n\n" for n, each in items)


def ibex(items, _):
    entries = "".join(
        f'[["a", {n}], "DashedSentence", {{s: {json.dumps(each)}}}, "Question", {{q: "s: 1?"}}],\n'
        for n, each in items
    )
    return "a.js", f'var items = [\n// ["old", "DashedSentence", {{s: "It ran."}}],\n{entries}];'


def a_maze(items, _):
    lines = (f"a;{n};{'|'.join(each)}{';0 1 2 3 4' * (n % 2)}\n" for n, each in items)
    return "a.txt", "".join(lines)


WRITERS = [*map(marked, ["|", " | ", "*", " / ", " _ "])]
WRITERS += [region_columns, region_rows, word_rows, linger, ibex, a_maze]


@pytest.mark.parametrize("write", WRITERS)
@settings(max_examples=25)
@given(experiment=EXPERIMENTS, random=st.randoms(use_true_random=True))
def test_every_layout_gives_the_regions_that_were_written(write, experiment, random):
    name, content = write(list(enumerate(experiment, 1)), random.shuffle)
    found = sorted(read(content, name), key=lambda stimulus: stimulus.words[0].cells[:2])
    assert [regions_of(each) for each in found] == experiment
    assert [each.sentence for each in found] == [" ".join(each) for each in experiment]
    assert not any(each.problem or each.doubt for each in found)


def test_a_skipped_region_is_empty_and_the_others_keep_their_numbers():
    table = "cond,region,content\na,1,He said\na,2,that\na,3,it ran.\nb,1,He said\nb,3,it ran.\n"
    assert regions_of(read(table)[1]) == ["He said", "", "it ran."]


def test_an_item_number_spelled_two_ways_is_one_item_and_a_wrong_one_is_reported():
    assert len(read("item,region,content\n1,1,He said\n01,2,that\n1.0,3,it ran.\n")) == 1
    table = "item,region,content\n7,1,He said\n1,2,that\n1,3,it ran.\n2,1,We\n2,2,all\n2,3,ran.\n"
    assert "starts at region 2" in read(table)[1].problem


def test_a_column_of_critical_regions_does_not_make_a_table_of_regions():
    table = "item,region,sentence\n1,2,The dog ran.\n1,3,The cat ran.\n"
    assert [each.sentence for each in read(table)] == ["The dog ran.", "The cat ran."]


def test_punctuation_in_rows_of_its_own_is_joined_as_it_would_be_typed():
    tokens = ["She", "said", ",", '"', "I", "ca", "n't", "pay", "$", "5", "(", "yet", ")", ".", '"']
    [stimulus] = read(as_csv([("word", "sent_n"), *((token, 1) for token in tokens)]))
    assert stimulus.sentence == 'She said, "I can\'t pay $5 (yet)."'
    assert [stimulus.sentence[word.start : word.end] for word in stimulus.words] == tokens


def test_the_whole_text_supplies_missing_words_and_punctuation():
    rows = [(2, 1, "ran"), (3, 1, "off"), (5, 2, "cat"), (6, 2, "stayed")]
    header = ("Text", "Word_Number", "Sentence_Number", "Word")
    found = read(as_csv([header, *(("Dogs ran off. A cat stayed.", *row) for row in rows)]))
    assert [each.sentence for each in found] == ["Dogs ran off.", "A cat stayed."]
    assert [[word.line for word in each.words] for each in found] == [
        [NO_ROW, 2, 3],
        [NO_ROW, 4, 5],
    ]


@pytest.mark.parametrize("position", ["word_in_sentence", "note"])
def test_rows_are_found_in_a_later_sentence_of_the_whole_text(position):
    rows = [
        ("The dog ran. The cat ran off.", 2, at, word)
        for at, word in enumerate(["The", "cat", "ran"], 1)
    ]
    [stimulus] = read(as_csv([("text", "sentence_id", position, "word"), *rows]))
    assert stimulus.sentence == "The cat ran off."


def test_a_first_word_that_nothing_supplies_is_reported():
    first, second = read("zone,word\n2,ran.\n3,Cats\n4,stayed.\n")
    assert (first.problem[:25], second.problem) == ("the text starts at word 2", "")


@pytest.mark.parametrize("reader", ["WorkerId", "who"])
def test_a_word_that_one_reader_skipped_comes_from_another(reader):
    rows = ["a,1,Dogs", "b,1,Dogs", "a,2,ran", "a,3,off.", "b,3,off."]
    found = read("\n".join([f"{reader},zone,word", *rows]))
    assert [each.sentence for each in found] == ["Dogs ran off."] * 2
    assert sorted(word.line for each in found for word in each.words) == [NO_ROW, 2, 3, 4, 5, 6]


def test_shuffled_rows_that_no_known_column_groups_are_asked_about():
    table = "kind,zone,word\na,1,Dogs\nb,1,Cats\nb,2,purr.\na,2,bark.\n"
    with pytest.raises(AmbiguityError, match="--group-by"):
        read(table)
    assert [each.sentence for each in read(table, group_by=["kind"])] == [
        "Dogs bark.",
        "Cats purr.",
    ]


@pytest.mark.parametrize("name", ["word_id", "serial_position", "n"])
def test_positions_are_known_by_counting_the_rows(name):
    rows = "1,2,ran\n2,3,here.\n1,3,off.\n2,1,Cats\n1,1,Dogs\n2,2,purr\n"
    found = read(f"item,{name},word\n{rows}")
    assert [each.sentence for each in found] == ["Dogs ran off.", "Cats purr here."]
    with pytest.raises(AmbiguityError, match="does 'rank' give the order"):
        read(f"item,rank,word\n{rows}")


@pytest.mark.parametrize(
    "table",
    [
        "item,word_id,word\n1,7,Dogs\n1,3,ran\n1,20,off.\n2,9,Cats\n2,3,ran.\n",
        "item,condition,word\n1,a,Dogs\n1,target,ran\n1,a,off.\n2,a,Cats\n2,target,ran.\n",
        "item,window,text\n1,1,Dogs ran\n1,2,off.\n2,1,Cats\n2,2,ran.\n",
        "item,r1,r2,r3_critical,r4\n1,Dogs,ran,NA,off.\n2,Cats,-,ran.,\n",
        "Item,Region,,\n,1,2,3\n1,Dogs,ran,off.\n2,Cats,ran.,\n",
        '"item" "sentence"\n"1" 7 "Dogs ran off."\n"2" 8 "Cats ran."\n',
        "Dogs // ran // off.\nCats // ran.\n",
    ],
)
def test_less_usual_layouts_give_whole_sentences(table):
    found = read(table, "a.txt")
    assert [(each.sentence, each.doubt) for each in found] == [
        ("Dogs ran off.", ""),
        ("Cats ran.", ""),
    ]


def test_a_region_column_with_another_name_is_never_dropped():
    with pytest.raises(AmbiguityError, match="'region2', 'verb', 'region4' look like"):
        read("region1,region2,verb,region4\nThe old,dog,ran,off.\n")


def test_a_list_under_a_comment_is_not_one_linger_item():
    found = read("# Experiment 1 items\nIt ran.\nIt fell.\nIt rose.\n", "a.txt")
    assert [bool(each.doubt) for each in found] == [True, False, False, False]


def test_a_filler_between_items_gets_no_condition_from_above():
    table = "item,condition,sentence\n1,a,It ran.\n9,,It fell.\n2,b,We ran.\n8,,We fell.\n"
    assert [each.words[0].cells[1] for each in read(table)] == ["a", "", "b", ""]


def test_the_tags_of_a_linger_file_are_regions_and_not_text():
    [stimulus] = read("# e 1 a\nThe@np dog@np\nran.@v\n? Did it? Y\n", "items")
    assert regions_of(stimulus) == ["The dog", "ran."]
    assert stimulus.words[0].cells[:3] == ("e", "1", "a")


def test_an_ibex_sentence_that_the_script_computes_is_reported():
    script = (
        '[["a", 1], Maze, {s: \'It\\\'s up.\', a: "x-x-x go."}],\n["b", "Maze", {s: "It " + verb}]'
    )
    written, computed = read(script, "a.txt")
    assert (written.sentence, written.words[0].cells[:2]) == ("It's up.", ("a", "1"))
    assert (computed.line, computed.problem[:31]) == (2, "the sentence is not written out")


def test_the_distractors_of_a_maze_are_not_measured():
    [stimulus] = read("a;1;The dog ran off.;x-x-x sky eat blue.;0 1 2 3\n", "a.txt")
    assert stimulus.sentence == "The dog ran off."
