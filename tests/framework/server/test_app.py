"""The app in Chromium, as a person uses it."""

import html
import json
import re

import pytest

import quillprint as qp
from quillprint.server.questions import QUESTIONS

# What the user gives each question, by field.
FILES = {
    "screen": {"texts": ["class/essay-3"], "earlier": ["class/essay-1", "class/essay-2"]},
    "verify": {
        "questioned": ["letters/questioned.txt"],
        "known": ["letters/known"],
        "reference": ["letters/others"],
    },
    "attribute": {"questioned": ["letters/questioned.txt"], "candidates": ["letters/others"]},
    "reuse": {"texts": ["essays/class"], "sources": ["essays/archive"]},
    "segment": {"texts": ["mixed.txt"]},
    "explore": {"texts": ["letters/others"]},
}
WORDS = b"It rained all week, and so we stayed in the house and read."


@pytest.fixture
def page(browser, server):
    """The start page. The test fails on a script's error, a dialog, or a request to elsewhere."""
    faults, context = [], browser.new_context()
    context.set_default_timeout(60_000)
    page, own = context.new_page(), (server.base, "data:")
    page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    page.on("pageerror", faults.append)
    page.on("console", lambda said: "status of 4" in said.text or faults.append(said.text))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.goto(server.address)
    yield page
    context.close()
    assert faults == []


def begin(page, task, button="Use my files"):
    page.locator(f"[data-task={task}]").get_by_role("button", name=button).click()
    page.wait_for_url("**/cases/*")


def settle(page):
    page.wait_for_function("() => !document.querySelector('[aria-busy=true], [data-unread]')")


def add(page, field, given):
    """Choose a path, or a dictionary of names and contents."""
    is_folder = not isinstance(given, dict) and given.is_dir()
    if isinstance(given, dict):
        given = [{"name": name, "mimeType": "", "buffer": data} for name, data in given.items()]
    with page.expect_file_chooser() as chooser:
        page.click(f"#{field}-{'folder' if is_folder else 'files'}")
    with page.expect_response(f"**/files/{field}"):
        chooser.value.set_files(given)
    settle(page)


def finding(page):
    return page.frame_locator("iframe").locator("h1").inner_text()


def download(page, name):
    with page.expect_download() as saving:
        page.get_by_role("link", name=name).click()
    return saving.value.path()


def title_of(report):
    return html.unescape(re.search("<title>(.*?)</title>", report)[1])


@pytest.mark.parametrize("task", QUESTIONS)
def test_each_question_leads_from_an_empty_start_to_a_saved_report(
    page, examples, cli, tmp_path, task
):
    begin(page, task)
    words = []
    for place, (field, names) in enumerate(FILES[task].items()):
        words += [f"--{field}"] * bool(place) + [examples / name for name in names]
        for name in names:
            add(page, field, examples / name)
    page.click("#run")
    shown, saved = finding(page), download(page, "Save the report").read_text("utf-8")
    cli(task, *words, "--report", tmp_path / "own.html")
    assert shown == title_of(saved) == title_of((tmp_path / "own.html").read_text("utf-8"))


@pytest.mark.parametrize(
    ("task", "key", "found"),
    [
        ("screen", "flags", "borrowed"),
        ("verify", "verdict", "same"),
        ("attribute", "author", "sailor"),
        ("reuse", "b", "town-history"),
        ("segment", "changes", "1"),
        ("explore", "nearest", "poet"),
    ],
)
def test_each_example_takes_one_click_and_finds_something(page, server, task, key, found):
    page.locator(f"[data-task={task}]").get_by_text("Try an example").click()
    assert finding(page)
    kept = server.home / "cases" / page.url.split("/")[-3] / "case/runs/0001/results.jsonl"
    assert any(found in str(json.loads(line)[key]) for line in kept.read_text().splitlines())


def test_what_was_read_is_shown_and_can_be_corrected(page, server):
    begin(page, "explore")
    page.click("#run")
    page.get_by_text("Add a file under “The texts” first.").wait_for()
    files = {f"{name}.txt": WORDS + name.encode() * 2 for name in ("ann_1", "ann_2", "bob_1", "x")}
    add(page, "texts", files | {"scan.pdf": b"%PDF-1.7 and no more"})
    assert not page.locator(".message.bad").count()
    assert re.search("4 texts by 2 authors.*1 cannot be read", page.inner_text("#texts summary"))
    page.get_by_label("Author of x.txt").fill("Cleo")
    page.get_by_label("Use ann_2.txt").uncheck()
    settle(page)
    page.reload()
    assert "3 texts by 3 authors" in page.inner_text("#texts summary")
    page.click("#run")
    warnings = page.frame_locator("iframe").locator(".warnings").first.inner_text()
    assert all(word in warnings for word in ("named Cleo", "ann_2.txt", "scan.pdf"))


def test_a_slow_click_after_typing_an_author_is_not_lost(page):
    begin(page, "explore")
    add(page, "texts", {"ann_1.txt": WORDS, "bob_1.txt": WORDS * 2})
    page.get_by_label("Author of ann_1.txt").fill("Cleo")
    page.get_by_label("Use bob_1.txt").click(delay=500)
    settle(page)
    assert "1 left out" in page.inner_text("#texts summary")


def test_a_list_is_busy_until_its_last_change_is_saved(page):
    begin(page, "explore")
    add(page, "texts", {"ann_1.txt": WORDS, "bob_1.txt": WORDS * 2})
    held = []
    page.route("**/correct", lambda route: held.append(route))
    for name in ("ann_1", "bob_1"):
        page.get_by_label(f"Use {name}.txt").uncheck()
    while not held:
        page.wait_for_timeout(10)
    with page.expect_request("**/correct"):
        held[0].continue_()
    assert page.locator("#texts[aria-busy=true]").count() == 1


def test_a_class_shows_its_students_and_who_has_no_earlier_work(page):
    begin(page, "screen")
    add(page, "texts", {f"essay4_{name}.txt": WORDS for name in ("ann", "bob", "cleo", "dve")})
    add(page, "earlier", {f"{name}.txt": WORDS * 2 for name in ("ann", "bob", "cleo", "dev")})
    assert re.search("by 4 students.*1 without earlier work", page.inner_text("#texts summary"))
    page.get_by_label("Author of essay4_dve.txt").fill("dev")
    page.keyboard.press("Enter")
    settle(page)
    for field in ("texts", "earlier"):
        summary = page.inner_text(f"#{field} summary")
        assert "by 4 students" in summary and "without" not in summary


def test_two_pasted_essays_are_by_two_students(page):
    begin(page, "screen")
    for summary in ("1 text by 1 student", "2 texts by 2 students"):
        page.click("#texts-paste")
        page.keyboard.insert_text(f"{WORDS.decode()} {summary}")
        page.click("#paste .primary")
        page.get_by_text(summary).wait_for()


def test_texts_are_dropped_pasted_and_saved_for_other_cases(page):
    begin(page, "reuse")
    transfer = """() => {
        const transfer = new DataTransfer();
        for (const name of ["a.txt", "b.txt"]) transfer.items.add(new File(["Two words."], name));
        return transfer;
    }"""
    page.dispatch_event("#texts .drop", "drop", {"dataTransfer": page.evaluate_handle(transfer)})
    page.click("#texts-keep")
    page.keyboard.type("Last year\n")
    page.get_by_text("Saved.").wait_for()
    page.reload()
    page.locator("#sources select").select_option(label="Last year")
    page.click("#sources-collection")
    page.get_by_text("2 added twice").wait_for()
    page.goto(page.url.partition("/cases")[0])
    page.get_by_label("Delete Last year").click()
    page.get_by_role("button", name="Delete for good").click()
    page.locator("#saved").wait_for(state="detached")


def test_the_keyboard_is_enough_on_a_small_dark_screen(page, examples):
    def press(selector):
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.locator(f"{selector}:focus").count():
                assert page.evaluate("document.documentElement.scrollWidth") <= 360
                return page.keyboard.press("Enter")
        raise AssertionError(f"Tab does not reach {selector}")

    page.set_viewport_size({"width": 360, "height": 640})
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.documentElement).colorScheme") == "dark"
    with page.expect_navigation():
        press("[data-task=segment] .primary")
    press("#texts-paste")
    page.keyboard.insert_text((examples / "mixed.txt").read_text("utf-8"))
    press("#paste .primary")
    page.wait_for_selector("#texts-read")
    press("#run")
    assert finding(page)
    with page.expect_download():
        press(".toolbar .primary")


def test_a_recipe_and_its_options_are_chosen_and_a_wrong_value_is_refused(page, examples):
    begin(page, "attribute")
    for field, (name,) in FILES["attribute"].items():
        add(page, field, examples / name)
    page.click("#more > summary")
    page.select_option("#recipe", "burrows-delta")
    settle(page)
    page.click("#settings > summary")
    for value, awaited in (("-1", "#method .message.bad"), ("7", "#reset")):
        page.fill("#option-seed", value)
        page.keyboard.press("Enter")
        page.wait_for_selector(awaited)
    page.click("#run")
    report = html.unescape(download(page, "Save the report").read_text("utf-8"))
    assert "seed = 7" in report and qp.load_recipe("burrows-delta").description in report


def test_a_refusal_stands_under_its_option_until_that_is_mended(page):
    begin(page, "verify")
    page.click("#more > summary")
    page.click("#settings > summary")
    page.fill("#option-language", "cz")
    page.keyboard.press("Enter")
    message = page.get_by_text('Did you mean "cs"?')
    said, box = message.bounding_box(), page.locator("#option-language").bounding_box()
    assert 0 <= said["y"] - box["y"] - box["height"] < 100
    page.fill("#option-language", "cs")
    page.keyboard.press("Enter")
    page.wait_for_selector("#reset")
    assert not page.locator(".message.bad").count()


def test_a_double_click_removes_one_file_though_the_next_takes_its_place(page):
    begin(page, "segment")
    add(page, "texts", {f"{name}.txt": WORDS + name.encode() for name in "abc"})
    box = page.get_by_label("Remove a.txt").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        settle(page)
    assert page.locator("#texts .file").all_inner_texts() == ["b.txt", "c.txt"]


def test_a_run_survives_a_reload_and_can_be_cancelled(page, gate):
    begin(page, "segment")
    add(page, "texts", {"waiting.unruly": b"wait.\n\n" + WORDS})
    gate.close()
    page.click("#run")
    page.click("#progress button")
    page.get_by_text("was cancelled").wait_for()
    page.click("#run")
    page.wait_for_selector("#progress")
    page.reload()
    page.get_by_text("so far").wait_for()
    gate.open()
    page.wait_for_url("**/runs/1")


def test_a_case_is_renamed_exported_deleted_and_imported_and_names_stay_text(page, server):
    markup = "<img src=x onerror=alert(1)>"
    begin(page, "reuse")
    add(page, "texts", {f"{markup}{n}.txt": markup.encode() + WORDS * 3 for n in (1, 2)})
    page.get_by_label("Name of this case").fill(markup)
    page.click("#run")
    shown = finding(page)
    page.get_by_role("link", name=markup).click()
    archive = download(page, "Export as a ZIP").read_bytes()
    assert f"{markup}1.txt" in page.inner_text("#texts-read") and not page.locator("img").count()
    page.get_by_text("Delete this case", exact=True).click()
    page.get_by_role("button", name="Delete for good").click()
    page.wait_for_url(f"{server.base}/")
    assert markup not in page.inner_text("#cases")
    page.set_input_files("#cases input", {"name": "a.zip", "mimeType": "", "buffer": archive})
    page.click("#check")
    page.get_by_role("link", name=shown).click()
    assert finding(page) == shown


def test_advice_names_the_apps_own_fields(page, examples):
    begin(page, "verify")
    add(page, "questioned", examples / "letters/questioned.txt")
    add(page, "known", examples / "letters/known")
    page.click("#run")
    assert "“Texts by other people”" in page.frame_locator("iframe").locator("header").inner_text()


def test_a_chat_has_a_row_for_each_sender(page, examples):
    begin(page, "verify")
    add(page, "questioned", examples / "letters/questioned.txt")
    lines = (
        f"12/03/2024, 10:{n:02} - {('Ann', 'Bob')[n % 2]}: It is {n} now.\n" for n in range(20)
    )
    add(page, "known", {"chat.txt": "".join(lines).encode()})
    page.click("#run")
    assert "known to have written: these texts are by several" in page.inner_text("#notice")
    page.get_by_label("Use chat.txt").last.uncheck()
    page.click("#run")
    assert "Bob): the user left it out" in page.frame_locator("iframe").locator("main").inner_text()
