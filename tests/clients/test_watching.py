import html
import json
import os
import re
import subprocess

import gectrain
import pytest
from conftest import PROGRAM, ROOT, WRONG

CONFIG = ROOT / "configs/quickstart.ini"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """It is interrupted once, and resumed."""
    folder = tmp_path_factory.mktemp("my run")
    keys = {
        "run.dir": folder,
        "run.device": "cpu",
        "train.epochs": 3,
        "mlm.epochs": 1,
        "ged.epochs": 1,
        "sweep.lambda_step": 1,
        "eval.timed_sentences": 8,
    }
    command = [PROGRAM, CONFIG, *(f"{key}={value}" for key, value in keys.items())]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if line.startswith("train: epoch 1"))
        process.terminate()
        process.communicate()
    page = (folder / "report.html").read_text()
    assert "This run is not finished" in page and "http-equiv='refresh'" in page and "<svg" in page
    os.chdir(ROOT)
    return folder, gectrain.run(CONFIG, keys)


def test_a_run_returns_its_results_and_times_its_decoding_repeatedly(finished):
    folder, results = finished
    assert results == json.loads((folder / "results.json").read_text())
    assert results["timing"]["rounds"] >= 3
    assert all(0 < row["seconds"] <= row["runner_up"] for row in results["timing"]["rows"])
    assert "not finished" not in (folder / "report.html").read_text()


def test_the_reports_commands_give_its_figures(finished):
    page = (finished[0] / "report.html").read_text()
    cards = re.findall(r"class='figure'>([\d.]+).*?<pre>(.*?)</pre>", page, re.DOTALL)
    assert cards
    environment = {**os.environ, "PATH": f"{os.path.dirname(PROGRAM)}:{os.environ['PATH']}"}
    for figure, command in cards:
        command = ["bash", "-o", "pipefail", "-c", html.unescape(command) + " --json"]
        printed = subprocess.check_output(command, cwd=ROOT, env=environment)
        assert f"{100 * json.loads(printed)['f']:.2f}" == figure


def test_tensorboard_reads_each_point_once(finished):
    reader = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
    events = reader.EventAccumulator(str(finished[0] / "tensorboard")).Reload()
    log = [json.loads(line) for line in (finished[0] / "log.jsonl").read_text().splitlines()]
    for key in ("loss", "dev_loss"):
        expected = [
            (one["update"], pytest.approx(one[key])) for one in log if one["stage"] == "train" and key in one
        ]
        assert [(point.step, point.value) for point in events.Scalars(f"train/{key}")] == expected != []


@pytest.mark.parametrize("config", ["quickstart", "bert_fuse_ged"])
def test_the_plan_fits_80_columns(config, tmp_path):
    keys = {"data.root": "sample", "data.train": "train.tsv", "data.dev": "dev.m2", "eval.enabled": False}
    os.chdir(tmp_path)
    os.symlink(ROOT / "sample", "sample")
    os.symlink(ROOT / "configs", "configs")
    plan = gectrain.run(f"configs/{config}.ini", keys, dry_run=True)["plan"]
    assert "Estimated time" in plan and max(map(len, plan.splitlines())) <= 80


def test_detected_words_index_the_text(finished):
    text = f"🐙\r\n\n{WRONG}\n{WRONG}"
    words = gectrain.detect(finished[0] / "ged.h5", text)
    assert [text[word.start : word.end] for word in words] == [word.text for word in words]
    assert words[-1].end == len(text) and all(0 <= word.probability <= 1 for word in words)
