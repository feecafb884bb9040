import csv
from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect

from tests.ui.controls import choose, downloaded
from tests.ui.serving import settle

WINDOW = {"width": 1280, "height": 1200}


def upload(page, content, uploader=0):
    file = {"name": "items.csv", "mimeType": "text/csv", "buffer": content.encode()}
    page.locator("input[type=file]").nth(uploader).set_input_files(file)


def test_the_example_opens_with_its_effects_and_links_to_the_parser(visit):
    page = visit("measures", viewport=WINDOW)
    expect(page.get_by_text("112 rows")).to_be_visible()
    grid = page.get_by_test_id("stDataFrame").first.bounding_box()
    page.mouse.move(grid["x"] + 20, grid["y"] + 35 * 3.5)  # the third word
    page.wait_for_timeout(500)
    with page.context.expect_page() as opened:
        page.mouse.click(grid["x"] + 20, grid["y"] + 35 * 3.5, delay=50)
    opened.value.wait_for_load_state()
    query = parse_qs(urlsplit(opened.value.url).query)
    assert query["sentence"] == ["While the girl painted the fence collapsed behind her."]
    assert query["word"] == ["3"]
    page.get_by_role("tab", name="Conditions").click()
    expect(page.get_by_text("collapsed looked boiled")).to_be_visible()
    expect(page.get_by_text("of 6 items")).to_be_visible()


def test_an_upload_comes_back_with_its_columns_and_its_bad_row(visit):
    page = visit("measures", viewport=WINDOW)
    upload(page, "item;sentence\n01;I can't, <b>now</b>.\n02;\n03;Dogs bark.\n")
    expect(page.get_by_text("there is no sentence")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [f"{row['item']} {row['word']}" for row in rows] == [
        *["01 I", "01 can't,", "01 <b>now</b>."],
        *["02 ", "03 Dogs", "03 bark."],
    ]
    page.get_by_role("tab", name="Reading times").click()
    upload(page, "item,word_index,rt\n1,1,300\n1,2,350\n3,1,320\n3,2,390\n", uploader=1)
    expect(page.get_by_text("4 of 6 rows have both")).to_be_visible()


def test_the_page_asks_for_an_unclear_column_and_names_the_command_for_a_large_file(visit):
    page = visit("measures", viewport=WINDOW)
    upload(page, "first,second\nDogs bark.,The cats all purr.\n")
    expect(page.get_by_text("could each hold the sentences")).to_be_visible()
    settle(page)
    page.get_by_label("Sentence columns").click()
    page.get_by_role("option", name="second").click()
    expect(page.get_by_text("4 rows")).to_be_visible()
    page = visit("measures", viewport=WINDOW)
    upload(page, "sentence\n" + "Dogs bark.\n" * 10_001)
    expect(page.get_by_text("incparse measure FILE")).to_be_visible()


def test_the_page_asks_about_an_unclear_mark_and_aligns_by_the_critical_region(visit):
    page = visit("measures", viewport=WINDOW)
    rows = "1,a,2,The_old_dog ran_off again.\n1,b,2,The_young_cat fell_down again.\n"
    upload(page, "item,condition,critical_region,sentence\n" + rows)
    expect(page.get_by_text("a region mark?")).to_be_visible()
    choose(page, "Region mark", "joins")
    expect(page.get_by_text("regions divided by spaces")).to_be_visible()
    page.get_by_role("tab", name="Conditions").click()
    expect(page.get_by_text("Critical words: ran off fell down")).to_be_visible()


def test_an_upload_its_options_and_its_times_survive_a_visit_to_another_page(visit):
    page = visit("measures", viewport=WINDOW)
    upload(page, "item,condition,sentence\n1,a,The dog|barked.\n2,a,A cat|slept here.\n")
    choose(page, "A row for each", "region")
    expect(page.get_by_text("4 rows")).to_be_visible()
    page.get_by_role("tab", name="Reading times").click()
    trials = "s,1700000000,1,0,The,300\ns,1700000001,1,1,dog,350\ns,1700000002,2,2,sat,400\n"
    upload(page, "subj,start_time,item_id,word_pos,word,duration\n" + trials, uploader=1)
    expect(page.get_by_text("your “sat” is our “slept”")).to_be_visible()
    page.get_by_role("link", name="Grammar").click()
    expect(page.get_by_text("The parser has no rules")).to_be_visible()
    page.get_by_role("link", name="Measures").click()
    expect(page.get_by_text("4 rows")).to_be_attached()
    settle(page)
    page.get_by_role("tab", name="Mixed model").click()
    [trial] = csv.DictReader(downloaded(page, "Download the trials").lstrip("\ufeff").splitlines())
    assert (trial["reader"], float(trial["rt"]), trial["word"]) == ("s", 650, "The dog")
