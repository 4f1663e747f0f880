import json
import multiprocessing
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import conftest
import gectrain
import pytest
from conftest import MODEL, RIGHT, ROOT, WRONG

GOLD = ROOT / "sample/dev.m2"


@pytest.fixture(scope="module")
def corrector():
    return gectrain.Corrector(MODEL, device="cpu")


def test_it_corrects(corrector):
    result = corrector.correct(f"🐙. {WRONG}")
    [edit] = result.edits
    assert (result.corrected, result.source[edit.start : edit.end]) == (f"🐙. {RIGHT}", "go")
    assert (edit.replacement, edit.type) == ("goes", "R:VERB:SVA")
    assert not corrector.correct(WRONG, keep=["go"]).edits
    assert not corrector.correct(WRONG, "recall", min_confidence=1).edits
    assert (
        corrector.correct(f"<p title='{WRONG}'>{WRONG}", markup="html").corrected
        == f"<p title='{WRONG}'>{RIGHT}"
    )


def test_a_notebook_gets_a_diff_in_which_text_stays_text(corrector):
    page = corrector.correct(f"<script>\n\n{WRONG}")._repr_html_()
    assert "&lt;script&gt;" in page and ">go</del>" in page and ">goes</ins>" in page


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda _: gectrain.Corrector("absent.h5"), "absent.h5"),
        (lambda model: model.correct("a", 0), "above 0"),
        (lambda model: model.correct("a", "most"), "no 'most' setting"),
        (lambda model: model.correct("a", markup="rtf"), "markdown"),
        (lambda model: model.correct("a\0"), "NUL"),
        (lambda model: model.correct("a\n\ud800"), "line 2"),
        (lambda _: gectrain.score("errant", GOLD, ["One line ."]), "1 line"),
        (lambda _: gectrain.score("bleu", GOLD, GOLD), "not 'bleu'$"),
        (lambda _: gectrain.detect(MODEL, "a"), "no error detector"),
        (lambda _: gectrain.run(ROOT / "configs/quickstart.ini", {"train.speed": 1}), "speed"),
    ],
)
def test_failures_have_our_messages(corrector, action, cause):
    with pytest.raises(gectrain.Error, match=cause):
        action(corrector)


def test_threads_and_processes_share_a_model(corrector):
    texts = [f"{WRONG} {WRONG * i}" for i in range(40)]
    alone = [gectrain.Corrector(MODEL, device="cpu").correct(text) for text in texts]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(corrector.correct, texts)) == alone
    for method in ("fork", "spawn"):
        with multiprocessing.get_context(method).Pool(2) as processes:
            assert processes.map(corrector.correct, texts) == alone


def test_other_threads_go_on_and_ctrl_c_stops_it():
    script = f"""if True:
        import gectrain, os, signal, threading
        signal.signal(2, signal.default_int_handler)
        text = "".join(f"Tom buy {{i}} apple.\\n\\n" for i in range(200_000))
        corrector = gectrain.Corrector({MODEL!r})
        threading.Timer(0.5, os.kill, (os.getpid(), 2)).start()
        corrector.correct(text, 3, beam=64)"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT / "python", capture_output=True, timeout=60
    )
    assert done.returncode == -signal.SIGINT


def test_a_score_is_the_commands(corrector, tmp_path):
    sources = conftest.gectrain("convert", "--to", "source", GOLD).stdout
    (tmp_path / "out.txt").write_text(corrector.correct(sources, tokenized=True).corrected)
    printed = conftest.gectrain(
        "score", "--json", "--metric", "errant", "--gold", GOLD, "--types", tmp_path / "out.txt"
    )
    assert gectrain.score("errant", GOLD, tmp_path / "out.txt", types=True) == json.loads(printed.stdout)
    lines = ["She goes to the market every day ."]
    assert (
        gectrain.score("gleu", [lines, lines], lines, source=["She go to the market every day ."])["gleu"]
        == 1
    )
