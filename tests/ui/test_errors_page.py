import csv
import json
import zipfile

from playwright.sync_api import expect

from tests.ui.controls import choose, click_row, downloaded, go_to
from tests.ui.serving import settle

TO_VERB = "(S (NP (PRP I)) (VP (VBD saw) (NP (NN *a*$x$)) (PP (IN with) (NP (NNS hats)))))"
TO_NOUN = "(S (NP (PRP I)) (VP (VBD saw) (NP (NP (NN *a*$x$)) (PP (IN with) (NP (NNS hats))))))"
RAIN = "(S (NP (NN Rain)) (VP (VBD fell)))"
TALL = {"width": 1280, "height": 1500}


def exported(page):
    return list(csv.DictReader(downloaded(page, "Export this list").splitlines()))


def upload(page, place, file):
    page.locator("input[type=file]").nth(place).set_input_files(file)
    expect(page.get_by_text(file.name).first).to_be_visible()
    settle(page)


def test_a_click_on_a_cause_lists_its_cases_and_a_case_opens_the_player(visit):
    page = visit("errors", viewport=TALL)
    expect(page.get_by_text("model-labelled")).to_be_visible()
    everything = exported(page)
    click_row(page.get_by_test_id("stDataFrame").first, 3)
    outscored = [row for row in everything if row["Cause"] == "outscored"]
    expect(page.get_by_text(f"Outscored: {len(outscored)} wrong")).to_be_visible()
    settle(page)
    assert exported(page) == [row | {"Selection": "Outscored"} for row in outscored]
    assert outscored[0]["Parser"] == "default, beam 50"

    click_row(page.get_by_test_id("stDataFrame").last, 1)
    expect(page.locator("h4").first).to_have_text(outscored[1]["Sentence"])
    page.get_by_text(f"Open the player at “{outscored[1]['At word']}”").click()
    settle(page)
    expect(page.locator("[aria-current=true]", has_text=outscored[1]["At word"])).to_be_visible()

    again = visit(page.url.rpartition("/")[2], viewport=TALL)
    expect(again.get_by_text(f"Outscored: {len(outscored)} wrong")).to_be_visible()
    expect(again.locator("h4").first).to_have_text(outscored[1]["Sentence"])
    expect(again.locator("[aria-current=true]", has_text=outscored[1]["At word"])).to_be_visible()

    for view in ("Kinds of mistake", "Table 1", "Genre", "Length", "Phrase confusions"):
        page.get_by_role("radio", name=view).click()
        expect(page.get_by_text("All sentences:")).to_be_visible()
        settle(page)
        click_row(page.get_by_test_id("stDataFrame").first, 0, across=200)
        expect(page.get_by_text("All sentences:")).to_have_count(0)


def test_a_zip_is_scored_against_two_parsers_and_the_saved_run_reopens(visit, tmp_path):
    gold, first, second = tmp_path / "gold.zip", tmp_path / "one.txt", tmp_path / "two.txt"
    with zipfile.ZipFile(gold, "w") as archive:
        archive.writestr("trees/a.mrg", f"{TO_NOUN}\n{RAIN}\n")
    first.write_text(f"{TO_VERB}\n{RAIN}\n")
    second.write_text(f"{TO_NOUN}\n\n")
    page = visit("errors", viewport=TALL)
    choose(page, "Gold trees", "Your treebank")
    choose(page, "Parser", "A file of trees or a run")
    upload(page, 1, gold)
    upload(page, 0, first)
    expect(page.locator("h4").first).to_have_text("I saw *a*$x$ with hats")
    expect(page.get_by_text("PP attachment: missing [NP *a*$x$ with hats]")).to_be_visible()
    saved = downloaded(page, "Save this run")
    assert [case["parse"] for case in json.loads(saved)["cases"]] == [TO_VERB, RAIN]

    choose(page, "Compare with", "A file of trees or a run")
    upload(page, 1, second)
    page.get_by_role("radio", name="Comparison").click()
    expect(page.get_by_text("F1 94.74 against 82.35")).to_be_visible()
    expect(page.get_by_text("two.txt failed on 1 of 2 sentences")).to_be_visible()

    (tmp_path / "run.json").write_text(saved)
    choose(page, "Compare with", "Nothing")
    choose(page, "Gold trees", "A saved run")
    upload(page, 0, tmp_path / "run.json")
    expect(page.get_by_test_id("stMetricValue").nth(2)).to_have_text("94.74")
    expect(page.get_by_text("Scores of one.txt on")).to_be_visible()


def test_files_are_read_in_order_of_name_whichever_is_uploaded_first(visit, tmp_path):
    files = {"parses.txt": f"{TO_NOUN}\n{TO_VERB}", "b.mrg": TO_VERB, "a.mrg": TO_NOUN}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    page = visit("errors", viewport=TALL)
    choose(page, "Gold trees", "Your treebank")
    choose(page, "Parser", "A file of trees or a run")
    upload(page, 1, tmp_path / "b.mrg")
    upload(page, 1, tmp_path / "a.mrg")
    upload(page, 0, tmp_path / "parses.txt")
    expect(page.get_by_test_id("stMetricValue").nth(2)).to_have_text("100.00")


def test_a_named_folder_is_parsed_on_request_and_a_wrong_name_is_explained(visit, tmp_path):
    (tmp_path / "a.mrg").write_text(RAIN)
    page = visit("errors", viewport=TALL)
    choose(page, "Gold trees", "Your treebank")
    box = page.get_by_label("Or a file, folder or zip on this machine")
    box.fill(str(tmp_path / "absent"))
    box.press("Enter")
    expect(page.get_by_test_id("stAlert")).to_contain_text("no such file or folder")
    box.fill(str(tmp_path))
    box.press("Enter")
    page.get_by_role("button", name="Evaluate").click()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("1")

    go_to(page, "Ranks")
    go_to(page, "Errors")
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("1")
    choose(page, "Compare with", "A model")
    page.get_by_role("slider").nth(1).press("ArrowLeft")
    expect(page.get_by_role("button", name="Evaluate")).to_be_visible()
    expect(page.get_by_test_id("stMetricValue").first).to_have_text("1")

    linked = visit(page.url.rpartition("/")[2])
    expect(linked.get_by_role("button", name="Open this path")).to_be_visible()
