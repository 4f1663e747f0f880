"""Each test skips if its client is not installed. Each client is told the test server's address."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import MODEL, PROGRAM, RIGHT, WRONG

HERE = Path(__file__).parent

SETTING = """<item oor:path="/org.openoffice.Office.Linguistic/GrammarChecking/LanguageTool">
<prop oor:name="{}" oor:op="fuse"><value>{}</value></prop></item>"""


def installed(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def test_language_tool_python(server):
    tool = pytest.importorskip("language_tool_python").LanguageTool("en-US", remote_server=server.url)
    assert tool.correct(f"🐙. {WRONG}") == f"🐙. {RIGHT}"
    assert tool.check(WRONG)[0].category == "GRAMMAR"


def test_libreoffice(server, tmp_path):
    (tmp_path / "user").mkdir()
    (tmp_path / "user/registrymodifications.xcu").write_text(
        '<oor:items xmlns:oor="http://openoffice.org/2001/registry">'
        + SETTING.format("BaseURL", f"{server.url}/v2")
        + SETTING.format("IsEnabled", "true")
        + "</oor:items>"
    )
    text = f"é & +5%! {WRONG}"
    command = ["/usr/bin/python3", HERE / "libreoffice.py", installed("soffice"), tmp_path, text]
    assert (
        f"{text.index('go')} 2 goes" in subprocess.check_output(command, text=True, timeout=120).splitlines()
    )


def test_neovim(tmp_path):
    essay = tmp_path / "essay.md"
    essay.write_text(f"# Days\n\n🐙. *{WRONG}*\n")
    command = [
        installed("nvim"),
        "--headless",
        "--clean",
        "-n",
        essay,
        "-c",
        f"luafile {HERE / 'neovim.lua'}",
    ]
    environment = {"GECTRAIN": PROGRAM, "MODEL": MODEL, "HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, timeout=120, check=True)
    assert essay.read_text() == f"# Days\n\n🐙. *{RIGHT}*\n"


@pytest.fixture
def page(server):
    playwright = pytest.importorskip("playwright.sync_api")
    # The browser can find no other host.
    flags = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with playwright.sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=installed("chromium"), args=flags).new_page()
        page.expect, complaints, asked = playwright.expect, [], []
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda request: asked.append(request.url))
        page.goto(server.url)
        page.expect(page.locator("#text")).to_be_focused()  # which follows the load
        yield page
        assert complaints == []
        assert all(url.startswith(server.url) for url in asked)


def test_the_page_by_keyboard(page):
    page.keyboard.insert_text(f"🐙. {WRONG}\n\n{WRONG}")
    page.expect(page.locator("mark")).to_have_text(["go", "go"])
    while page.evaluate("document.activeElement.className") != "accept":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.expect(page.locator("#text")).to_have_value(f"🐙. {RIGHT}\n\n{WRONG}")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    page.expect(page.locator("#text")).to_be_focused()
    with page.expect_response("**/v2/check"):
        page.keyboard.press("Control+Home")
        page.keyboard.insert_text("\n")
    page.expect(page.locator("#status")).to_have_text("No suggestions")
    page.keyboard.press("Control+z")
    page.keyboard.press("Control+z")
    page.expect(page.locator("#text")).to_have_value(f"🐙. {WRONG}\n\n{WRONG}")


def test_edits_come_and_go_with_the_dials(page):
    sample = (HERE.parents[1] / "sample/train.tsv").read_text().splitlines()[:40]
    page.fill("#text", "\n\n".join(line.split("\t")[0] for line in sample))
    counts = []
    for dial, value in [("#lambda", "0.1"), ("#lambda", "3"), ("#floor", "1")]:
        with page.expect_response("**/v2/check"):
            page.fill(dial, value)
        page.expect(page.locator("#status")).to_contain_text("suggestion")
        page.wait_for_load_state("networkidle")
        counts.append(page.locator("mark").count())
    assert counts[1] > counts[0] > counts[2]


def test_on_a_phone_text_stays_text(page):
    page.set_viewport_size({"width": 340, "height": 700})
    text = f"<img src=x onerror=alert(1)> {'w' * 200}\n\n{WRONG}\n\n{WRONG}"
    page.fill("#text", text)
    page.expect(page.locator("mark")).to_have_text(["go", "go"])
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    assert page.evaluate("text.scrollHeight") == page.evaluate("underlines.offsetHeight")
    page.click("#accept-all")
    page.expect(page.locator("#text")).to_have_value(text.replace("go", "goes"))
