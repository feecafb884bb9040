"""Clicks in Chromium, on one server. CPU and memory are the server's."""

from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import psutil

from benchmarks.timing.inputs import usual_size
from benchmarks.timing.results import Cost, Timing, forget_peak, peak_megabytes
from incparse.applications.registry import TASKS
from tests.ui.controls import choose, click_row
from tests.ui.serving import chromium, served

_PATIENCE = 300_000  # milliseconds


class Visit:
    """One browser tab. Each timed action is named, and ends when the page is at rest."""

    def __init__(self, page, address, server):
        self.page, self.address, self.server, self.costs = page, address, server, {}

    def _cpu(self):
        return sum(psutil.Process(self.server.pid).cpu_times()[:2])

    def rest(self):
        return self.page.wait_for_function("stopwatch()", polling=100).json_value()

    @contextmanager
    def timed(self, name):
        forget_peak(self.server.pid)
        cpu = self._cpu()
        yield self.page
        seconds, silence = self.rest()
        for fault in self.page.get_by_test_id("stException").all_inner_texts():
            raise RuntimeError(f"{name}: {fault}")
        self.costs[name] = Cost(
            seconds, self._cpu() - cpu, peak_megabytes(self.server.pid), silence
        )

    def open(self, path, **query):
        with self.timed("open") as page:
            page.goto(f"{self.address}/{path}?{urlencode(query)}")
        return page

    def click(self, name, label, role="button"):
        with self.timed(name) as page:
            page.get_by_role(role, name=label).last.click()

    def enter(self, name, label, text, key="Enter"):
        box = self.page.get_by_role("textbox", name=label)
        box.fill(text)
        with self.timed(name):
            box.press(key)

    def choose(self, name, label, option):
        with self.timed(name) as page:
            choose(page, label, option)

    def upload(self, name, file, place=0):
        with self.timed(name) as page:
            page.locator("input[type=file]").nth(place).set_input_files(file)
            page.get_by_text(file.name).first.wait_for()

    def download(self, name, label):
        with self.timed(name) as page:
            with page.expect_download():
                page.get_by_test_id("stDownloadButton").get_by_text(label).first.click()
                page.evaluate("window.downloading = true")
            page.evaluate("window.downloading = false")


def cold_start(visit, inputs):
    visit.open("")


def read(visit, inputs):
    page = visit.open("")
    visit.enter("a sentence", "sentence", inputs.words)
    visit.click("full parse", "Full parse")
    with visit.timed("a step back"):
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("ArrowLeft")
    visit.click("follow menu", "Follow a reading")
    visit.click("follow", "Follow")
    visit.click("save dialog", "Save…")
    visit.download("PNG", "PNG")
    visit.download("offline player", "offline HTML")


def paper(visit, inputs):
    visit.open("", model="paper", sentence=inputs.words, word=20)
    visit.click("whole forest", "Show the whole forest")
    visit.click("inside the network", "Inside the network")


def large(visit, inputs):
    visit.open("", model="large", sentence=inputs.words)


def compare(visit, inputs):
    visit.open("compare")
    visit.enter("a sentence", "First sentence", f"Also {inputs.words}")


def hindsight(visit, inputs):
    visit.open("compare", compare="hindsight", first=inputs.words)


def application(task, visit, inputs):
    """A page takes one input: a list of candidates, a sentence or a transcript."""
    page = visit.open("applications", task=task.capitalize())
    box = page.get_by_role("textbox").first
    box.fill(inputs.for_task(task)[0] if TASKS[task].takes_lists else inputs.long_input(task))
    with visit.timed("an input"):
        box.press("Control+Enter" if box.evaluate("box => box.type") == "textarea" else "Enter")


def game(visit, inputs):
    board = visit.open("be_the_parser").locator(".game")
    with visit.timed("a move"):
        board.locator(".row.candidate").first.click()


def lessons(visit, inputs):
    visit.open("lessons")
    visit.choose("another lesson", "Lesson", "2. ")


def ranks(visit, inputs):
    visit.open("ranks")
    visit.choose("a genre", "Genre", "blog")


def grammar(visit, inputs):
    visit.open("grammar")
    visit.choose("an anchor", "Anchor", "VP · ")


def measure(visit, inputs):
    visit.open("measures")
    visit.upload("stimuli", inputs.stimuli)
    visit.download("xlsx", "Download xlsx")
    visit.click("conditions", "Conditions", "tab")
    visit.click("check the stimuli", "Check the stimuli", "tab")
    with visit.timed("a row") as page:
        click_row(page.get_by_test_id("stDataFrame").filter(visible=True).first, 2, across=15)
    visit.click("reading times tab", "Reading times", "tab")
    visit.upload("reading times", inputs.reading_times, place=-1)


def evaluate(visit, inputs):
    page = visit.open("errors")
    choose(page, "Gold trees", "Your treebank")
    visit.upload("a treebank", inputs.treebank)
    visit.click("evaluate", "Evaluate")


def report(visit, inputs):
    page = visit.open("errors")
    choose(page, "Gold trees", "A saved run")
    visit.enter("a saved run", "Or its path", str(inputs.run))
    for view in ("Table 1", "Phrase confusions", "Kinds of mistake"):
        visit.click(view, view, "radio")
    with visit.timed("a total"):
        click_row(page.get_by_test_id("stDataFrame").first, 1)
    with visit.timed("a case"):
        click_row(page.get_by_test_id("stDataFrame").last, 1)
    visit.enter("a filter", "Word", "the")
    with visit.timed("the player"):
        page.get_by_text("Open the player at").click()
    visit.download("save", "Save this run")


FEATURES = {  # what a visitor does, and the kind of input that it takes
    "start": (cold_start, ""),
    "read": (read, "sentence"),
    "paper": (paper, "sentence"),
    "compare": (compare, "sentence"),
    "pcfg": (hindsight, "sentence"),
    "game": (game, ""),
    "lessons": (lessons, ""),
    "ranks": (ranks, ""),
    "grammar": (grammar, ""),
    "measure": (measure, "stimuli"),
    "evaluate": (evaluate, "treebank"),
    "report": (report, "run"),
    **{
        name: (partial(application, name), "" if task.takes_lists else "sentence")
        for name, task in TASKS.items()
    },
    "large": (large, "sentence"),
}
ORDERS = {"pcfg": 3}  # a chart is cubic in the length of the sentence


@contextmanager
def timer():
    with served() as (address, server), chromium() as browser:
        context = browser.new_context(viewport={"width": 1280, "height": 1500})
        context.set_default_timeout(_PATIENCE)
        context.add_init_script(path=Path(__file__).with_name("stopwatch.js"))

        def timings(name, sizes):
            (act, kind), costs = FEATURES[name], []
            for inputs in sizes if kind else sizes[:1]:
                with context.new_page() as page:
                    act(visit := Visit(page, address, server), inputs)
                costs.append(visit.costs)
            for action in costs[0]:
                both = (each[action] for each in costs)
                yield Timing(
                    f"{name}: {action}", usual_size(kind), *both, order=ORDERS.get(name, 1)
                )

        yield timings
