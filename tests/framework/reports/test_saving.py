"""Files: where a report goes, what it lets one repeat, its figures, and notebooks."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import attrs
import matplotlib
import numpy as np
import pytest
from lxml import html
from matplotlib.figure import Figure as Canvas
from PIL import Image

import quillprint as qp
from quillprint.reports import charts, plotting
from quillprint.reports.exhibits import Figure


@pytest.mark.parametrize("name", ["mixed.txt", "missing/report.html", ".", "x" * 300])
def test_a_bad_path_is_refused_before_the_work(name, cli, examples, tmp_path):
    text = (examples / "mixed.txt").read_bytes()
    (tmp_path / "mixed.txt").write_bytes(text)
    ran = cli("segment", tmp_path / "mixed.txt", "--report", tmp_path / name)
    assert (ran.code, ran.out) == (2, "") and str(tmp_path) in ran.err
    assert (tmp_path / "mixed.txt").read_bytes() == text


def test_a_report_replaces_a_report_and_names_unusable_files(cli, examples, tmp_path):
    path = tmp_path / "report.html"
    assert cli("reuse", examples / "essays/class", "--report", path).code == 0
    (tmp_path / "empty.txt").touch()
    assert cli("reuse", examples / "essays/class", tmp_path, "--report", path).code == 2
    warnings = " ".join(html.parse(path).xpath("//*[@class='warnings']//li/text()"))
    assert "empty.txt" in warnings and "report.html" in warnings


def test_the_pages_recipe_repeats_the_result(letters, tmp_path):
    texts = letters / "questioned.txt", letters / "known", letters / "others"
    result = qp.verify(*texts, recipe="impostors", overrides={"seed": 7, "verifier.iterations": 33})
    page = html.fromstring(qp.Report(result).html())
    (tmp_path / "again.toml").write_text(page.find_class("recipe")[0].text, "utf-8")
    assert qp.verify(*texts, recipe=tmp_path / "again.toml").to_dict() == result.to_dict()
    assert result.questioned.sha256 in page.text_content()


def test_threads_and_users_settings_do_not_change_a_page(verified):
    first = qp.Report(verified).html()
    with matplotlib.rc_context({"font.size": 30, "axes.grid": True}), ThreadPoolExecutor() as pool:
        assert set(pool.map(lambda _: qp.Report(verified).html(), range(2))) == {first}
        assert matplotlib.rcParams["font.size"] == 30


def test_figures_are_saved_from_python_and_from_the_page(verified, visit, tmp_path):
    paths = verified.save_figures(tmp_path / "new", "png")
    assert paths[0].name == "this-case-among-the-trials.png" and len(paths) == 2
    page = visit(verified)
    for format in ("SVG", "PNG"):
        with page.expect_download() as download:
            page.locator(f"button:text-is('{format}')").first.click()
        saved = download.value.path().read_bytes()
        assert b"this case" in saved if format == "SVG" else saved.startswith(b"\x89PNG")
    for image in (Image.open(paths[0]), Image.open(io.BytesIO(saved))):
        assert image.width == 1500 and image.convert("L").getextrema()[0] < 60


def test_a_png_has_chinese_letters_or_is_refused(monkeypatch):
    def draw(letter):
        return plotting.render(Figure("F", lambda axes: axes.set_title(letter)), "png")

    with monkeypatch.context() as patch, pytest.raises(qp.InputError, match="Noto Sans CJK"):
        patch.setattr(plotting, "_chinese_font", list)
        draw("鲁")
    if not plotting._chinese_font():
        pytest.skip("no Chinese font is installed")
    assert draw("鲁") != draw("迅")


def test_a_tippett_line_gives_the_share_with_at_least_that_ratio():
    same, axes = np.array([-1, 0.5, 0.5, 2]), Canvas().add_subplot()
    charts.tippett(axes, same, np.zeros(0))
    x, y = axes.lines[0].get_data()
    assert y.tolist() == [np.mean(same >= at) for at in x]
    assert axes.lines[0].get_drawstyle() == "steps-pre"


def test_a_notebook_gets_a_working_page_in_a_frame(verified, visit, tmp_path):
    bare = attrs.evolve(verified, calibration=None)
    shown = qp.Report([bare, attrs.evolve(bare, id="second")])._repr_html_()
    (tmp_path / "notebook.html").write_text(f'<meta charset="utf-8">{shown}', "utf-8")
    frame = visit(tmp_path / "notebook.html").frame_locator("iframe")
    frame.locator("a:text-is('second')").click()
    assert "second" in frame.locator(".part[open] > summary").inner_text()


def test_any_result_shows_in_a_notebook():
    assert "Sentences" in qp.tokenize("One. Two.")[0]._repr_html_()


def test_what_is_no_report_is_refused(verified, tmp_path):
    with pytest.raises(qp.InputError, match="one task"):
        qp.Report([verified, qp.segment("One line.")])
    with pytest.raises(qp.InputError, match="not of dict"):
        qp.Report([verified.to_dict()])
    with pytest.raises(qp.InputError, match="jpg"):
        verified.save_figures(tmp_path, "jpg")
    assert "no result" in qp.Report([]).html()


def test_only_figures_load_the_plotting_library(examples, tmp_path):
    program = f"""
import sys
from quillprint.cli.main import main
for command in (
    "verify letters/questioned.txt --known letters/known --reference letters/others",
    "attribute mixed.txt --candidates letters/others",
    "segment mixed.txt",
    "explore letters/others",
    "evaluate letters/others --recipe cosine-delta",
    "reuse essays/class",
):
    assert main(command.split()) == 0
assert not {{"matplotlib", "jinja2"}} & set(sys.modules)
assert main(["reuse", "essays/class", "--report", {str(tmp_path / "r.html")!r}]) == 0
assert "jinja2" in sys.modules and "matplotlib" not in sys.modules
"""
    ran = subprocess.run([sys.executable, "-c", program], cwd=examples, capture_output=True)
    assert ran.returncode == 0, ran.stderr.decode()
