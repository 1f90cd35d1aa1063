"""report.html, in each browser that is installed."""

import base64
import csv
import re
import runpy
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.print_page_options import PrintOptions
from selenium.webdriver.support.ui import Select, WebDriverWait

from reinflect.report import page_items
from reinflect.report.writing import write_report
from reinflect.scoring.evaluation import evaluate

browsers = SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "eval/browsers.py"))

HOSTILE = "</script><img src=x onerror=document.title='broken'>"
GOOD = "<b>_1%"
WORDS = [f"w{at}" for at in range(60)]
# lemma, tags, gold, and the forms of the systems GOOD and copy.
ITEMS = {
    "eng": [
        ("ox", "N;PL", "oxen", "oxs", "ox"),
        ("man", "N;PL", "men", HOSTILE, "man"),
        ("cut", "V;IND;PST", "cut", "=1+1", "cut"),
        *((word, "N;PL", f"{word}s", f"{word}s", word) for word in WORDS),
    ],
    "ara": [("كَتَبَ", "V;PRS", "يَكْتُبُ", "يَكْتُبُ", "كَتَبَ"), ("قلم", "N;PL", "أقلام", "أقلم", "قلم")],
    "syc": [("ܟܬܒ", "V;PST", "ܟܬܒܘ", "ܟܬܒܘܒ", "ܟܬܒ")],
}
TRAIN = {"eng": "ox\tox\tN;SG\ncat\tcats\tN;PL\n", "ara": "ولد\tأولاد\tN;PL\n", "syc": "ܩܛܠ\tܩܛܠܘ\tV;PST\n"}


@pytest.fixture(scope="module")
def evaluation(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    for name in ("task", "good", "copy"):
        (folder / name).mkdir()
    for code, items in ITEMS.items():
        texts = {
            f"task/{code}.train": TRAIN[code],
            f"task/{code}.test": "".join(f"{lemma}\t{gold}\t{tags}\n" for lemma, tags, gold, *_ in items),
            f"good/{code}.txt": "".join(f"{item[3]}\n" for item in items),
            f"copy/{code}.txt": "".join(f"{item[4]}\n" for item in items),
        }
        for name, text in texts.items():
            (folder / name).write_text(text, "utf-8")
    phases = folder / "phases.csv"
    phases.write_text(
        "code,language,phase,family\neng,English,development,Germanic\n"
        "ara,Arabic,development,Semitic\nsyc,Syriac,generalization,Semitic\n"
    )
    return evaluate(folder / "task", {GOOD: folder / "good", "copy": folder / "copy"}, phases=phases)


@pytest.fixture(scope="module")
def report(evaluation, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    write_report(evaluation, folder, notes=["<i>a job failed</i>"])
    return folder / "report.html"


class Page:
    """What a reader sees and does."""

    def __init__(self, browser, downloads):
        self.browser, self.downloads = browser, downloads

    def open(self, path, view=""):
        browsers.open_report(self.browser, path, view)
        return self

    def find(self, selector):
        found = self.browser.find_element("css selector", selector)
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", found)
        return found

    def each(self, selector, expression="node.textContent"):
        script = f"return Array.from(document.querySelectorAll(arguments[0]), (node) => {expression})"
        return self.browser.execute_script(script, selector)

    def rows(self, figure):
        rows = self.each(f"[data-name={figure}] .scroll tr", "Array.from(node.cells, cellText)")
        return {row[0]: row[1:] for row in rows[1:]}

    def choose(self, section, **choices):
        for name, value in choices.items():
            Select(self.find(f"#{section} [name={name}]")).select_by_value(value)

    def search(self, text):
        self.find("[name=search]").send_keys(text)
        return self.each(".lemma")

    def wait(self, condition):
        WebDriverWait(self.browser, 20, 0.02).until(lambda _: condition())

    def wait_for_count(self, text):
        self.wait(lambda: self.each("#count") == [text])

    def download(self, figure, title, name):
        self.find(f"figure[data-name={figure}] [aria-label='Download {title}']").click()
        path = self.downloads / name
        self.wait(lambda: path.exists() and path.stat().st_size)
        return path


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def blank(request, tmp_path_factory):
    if not browsers.find(request.param):
        pytest.skip(f"{request.param} or its driver is not installed")
    downloads = tmp_path_factory.mktemp("downloads")
    with browsers.start(request.param, downloads) as browser:
        browser.set_window_size(1200, 900)
        yield Page(browser, downloads)


@pytest.fixture
def page(blank, report):
    return blank.open(report)


def test_the_file_names_nothing_outside_itself(report):
    text = report.read_text("utf-8").replace("http://www.w3.org/2000/svg", "")
    assert not re.search(r"https?:|<script[^>]* src|<img", text)


def test_the_first_screen_says_who_leads_and_shows_notes_as_text(page):
    assert page.each(".verdict")[0].startswith(f"{GOOD} leads with 48.41% macro accuracy, 47.88 points ahead")
    assert page.each(".verdict", "node.getBoundingClientRect().bottom < innerHeight") == [True]
    assert page.find(".remarks li").text == "<i>a job failed</i>"


def test_a_cell_leads_to_all_its_errors_by_keyboard_too(page):
    page.find("#languages a[href$='wrong=copy&language=eng']").send_keys(Keys.ENTER)
    page.wait_for_count("62 errors on 62 items.")
    assert page.each("#items", "Math.abs(node.getBoundingClientRect().top - 50) < 2") == [True]
    ActionChains(page.browser).send_keys(Keys.TAB).perform()
    assert page.browser.switch_to.active_element.get_attribute("name") == "wrong"
    lemmas = page.each(".lemma")
    for _ in range(2):
        page.find("#next").click()
        lemmas += page.each(".lemma")
    assert lemmas == ["ox", "man", *WORDS]


def test_an_item_shows_every_systems_form_as_text(page):
    assert page.search("img") == ["man"]
    assert page.each(".form") == ["men", HOSTILE, "man"]
    assert page.each(".systems") == ["no system", GOOD, "copy"]
    assert page.each("main img, main b b") == []
    assert page.browser.title == "2 systems on 3 languages (66 items)"


def test_two_systems_are_set_against_each_other_with_the_items_behind_each_count(page):
    assert page.rows("compare-languages")["eng"] == [
        "63",
        "95.24",
        "1.59",
        "+93.65",
        "60",
        "1",
        "2",
        "<0.001",
    ]
    page.choose("compare", language="eng")
    assert page.rows("compare-slices")["feature PST"] == ["1", "0.00", "100.00", "-100.00", "0", "1", "0"]
    page.find("#compare-languages td:nth-child(7) a").click()
    page.wait_for_count("1 error on 1 item.")
    assert (page.each(".lemma"), page.each(".gold .systems")) == (["cut"], ["copy"])


def test_the_pages_own_counts_agree_with_the_evaluations(page, evaluation):
    page.choose("detail", language="eng")
    figures = page.each("#detail-table tbody tr", "[cellText(node.cells[0]), node.cells[2].textContent]")
    slices = evaluation.slices.query("language == 'eng' and system == @GOOD and n > 0")
    assert dict(figures) == {
        f"{row.slice} {row.value}": f"{row.accuracy:.2f}[{abs(row.low):.1f}, {row.high:.1f}]"
        for row in slices.itertuples()
    }


def test_the_view_survives_back_reload_and_leaving_the_page(page):
    def view():
        browsers.wait_until_ready(page.browser)
        return (
            page.each("#detail select", "node.value")[0],
            page.each(".lemma"),
            page.each("#detail figcaption"),
        )

    page.choose("detail", language="syc")
    syriac = ("syc", ["ܟܬܒ"], ["Accuracy by slice in syc, Syriac, Semitic, generalization"])
    assert view() == syriac
    page.choose("items", language="ara")
    page.browser.back()
    page.wait(lambda: view() == syriac)
    page.browser.refresh()
    assert view() == syriac
    page.browser.get("about:blank")
    page.browser.back()
    assert view() == syriac


def test_tables_name_each_language_and_sort(page):
    assert page.rows("languages")["syc"][:3] == ["Syriac", "Semitic", "generalization"]
    page.find("[data-name=languages] th:nth-child(6) button").click()
    assert page.each("[data-name=languages] td:first-child bdi") == ["eng", "ara", "syc", "Macro"]
    page.find("[data-name=languages] th:nth-child(6) button").click()
    page.browser.refresh()
    browsers.wait_until_ready(page.browser)
    assert page.each("[data-name=languages] td:first-child bdi") == ["syc", "ara", "eng", "Macro"]


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("V;PST", ["cut", "ܟܬܒ"]),
        ("pst;v cu", ["cut"]),
        ("يكتب", ["كَتَبَ"]),
        ("كَتب", ["كَتَبَ"]),
        ("كُتب", []),
        ("(", []),
    ],
)
def test_a_search_finds_features_in_any_order_and_words_without_their_marks(page, text, lemmas):
    assert page.search(text) == lemmas


def test_a_difference_inside_a_ligature_shows_and_the_edge_of_a_word_is_on_its_side(page):
    page.search("أقلم")
    assert page.each(".gold ins", "[node.textContent, node.offsetWidth > 3]") == [["لا", True]]
    sides = page.browser.execute_script(
        """const line = element("p", {}, ...sentence(arguments[0]));
        document.body.append(line);
        const text = line.querySelector("bdi").firstChild, range = new Range();
        return Array.from(text.data, (letter, at) => {
          range.setStart(text, at);
          range.setEnd(text, at + 1);
          return [letter, range.getBoundingClientRect().left];
        });""",
        "no form in train has 'ܒ#'",
    )
    assert dict(sides)["#"] < dict(sides)["ܒ"]


def test_tables_charts_and_items_download(page):
    assert (
        r"\textless{}b\textgreater{}\_1\% & 48.41"
        in page.download("leaderboard", "LaTeX", "leaderboard.tex").read_text()
    )
    assert ">48.41</text>" in page.download("leaderboard", "SVG", "leaderboard.svg").read_text("utf-8")
    assert page.download("leaderboard", "PNG", "leaderboard.png").read_bytes().startswith(b"\x89PNG")
    page.choose("items", wrong=GOOD, right="copy")
    rows = csv.reader(page.download("items", "CSV", "items.csv").read_text("utf-8-sig").splitlines())
    assert list(rows)[1:] == [["eng", "cut", "V;IND;PST", "cut", "'=1+1", "cut"]]


def test_a_copied_table_can_be_pasted(page):
    page.find("[data-name=leaderboard] [aria-label='Copy Cells']").click()
    page.wait(lambda: "Copied." in page.each(".tools [role=status]"))
    page.browser.execute_script("document.body.append(element('textarea', {}))")
    page.find("textarea").send_keys(Keys.CONTROL, "v")
    assert page.each("textarea", "node.value")[0].splitlines()[1].startswith(f"{GOOD}\t48.41\t")


def test_past_the_limit_the_counts_stay_true(blank, evaluation, monkeypatch, tmp_path):
    monkeypatch.setattr(page_items, "MOST_ERRORS", 15)
    write_report(evaluation, tmp_path / "out")
    page = blank.open(tmp_path / "out/report.html")
    assert page.each("#count")[0].startswith("70 errors on 66 items. The page holds the words of ")
    assert len(page.each(".wrong .systems bdi")) <= 15
    assert page.rows("compare-languages")["eng"][4:7] == ["60", "1", "2"]
    assert {"قلم", "ܟܬܒ", "ox", "man"} <= set(page.each(".lemma"))


def test_on_a_phone_nothing_is_off_screen_and_charts_keep_their_type(blank, report, experiment, tmp_path):
    if blank.browser.name == "firefox":
        pytest.skip("its window cannot be that narrow")
    write_report(experiment, tmp_path / "out")
    browsers.resize(blank.browser, 390, 800)
    try:
        for path in (report, tmp_path / "out/report.html"):
            page = blank.open(path)
            assert page.each("html", "node.scrollWidth") == [390]
            for box in page.each(".plot text, .form bdi", "node.getBoundingClientRect().toJSON()"):
                assert box["left"] >= 0 and box["right"] <= 390 and box["height"] >= 12
    finally:
        browsers.resize(blank.browser, 0, 0)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="pdftotext is not installed")
def test_every_column_and_chart_prints_on_a4(blank, scored, tmp_path):
    names = [f"SYSTEM-{letter}" for letter in "ABCDEFGHIJKL"]
    write_report(
        scored({name: {"aa": 11 + at, "bb": 71 + at} for at, name in enumerate(names)}), tmp_path / "out"
    )
    paper = PrintOptions()
    paper.page_width, paper.page_height, paper.shrink_to_fit = 21, 29.7, False
    pdf = base64.b64decode(blank.open(tmp_path / "out/report.html").browser.print_page(paper))
    text = subprocess.run(
        ["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True, check=True
    ).stdout.decode()
    by_language = text[text.index("Accuracy by language") : text.index("95% Wilson")]
    assert all(name in by_language and f"{71 + at}.00" in by_language for at, name in enumerate(names))
    folded = text[text.index("95% Wilson") : text.index("Mean Levenshtein")]
    assert folded.count("]") == 2 * len(names)
    assert "Share of errors (%)" in text
