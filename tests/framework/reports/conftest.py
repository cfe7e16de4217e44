import pytest

import quillprint as qp


@pytest.fixture
def visit(browser, tmp_path):
    """Open a file, or a report on results. The test fails on any request, error or dialog."""
    faults = []
    context = browser.new_context(offline=True)
    context.set_default_timeout(20_000)

    def visit(source, width=1100):
        if not hasattr(source, "as_uri"):
            qp.Report(source).save(tmp_path / "report.html")
            source = tmp_path / "report.html"
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        own = (source.as_uri(), "data:")
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.on("pageerror", faults.append)
        # The browser says here what the page's security policy kept it from loading.
        page.on("console", lambda message: faults.append(message.text))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.goto(source.as_uri())
        return page

    yield visit
    context.close()
    assert faults == []


@pytest.fixture(scope="session")
def letters(examples):
    return examples / "letters"


@pytest.fixture(scope="session")
def verified(letters):
    return qp.verify(letters / "questioned.txt", letters / "known", letters / "others")
