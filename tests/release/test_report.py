"""The HTML report, on a workspace's own models in each state that a registry can be in."""

import json
import os
import re
import shutil
from datetime import UTC, datetime
from html import unescape

import pytest

from embodiflow.files import write_json
from embodiflow.ops import promotion
from embodiflow.ops.release.stage_reports import StageReport
from embodiflow.ops.report import MAX_VERSIONS, report
from embodiflow.reports import page, scores
from embodiflow.reports.charts import MAX_POINTS, Chart
from support import command

MARKUP = "<script>document.body.remove()</script><b>bold</b>"


def written(toy):
    return report(toy.root.parent / "report.html", toy.workspace)


def words(toy):
    body = written(toy).read_text().partition("<body>")[2]
    return " ".join(unescape(re.sub(r"</?(b|code)\b[^>]*>|(<[^>]*>)", blank, body)).split())


def blank(tag):
    return " " if tag[2] else ""


def test_it_says_what_made_the_champion_what_it_gets_wrong_and_who_has_to_act(toy):
    said = words(toy)
    assert "Nobody has to act" in said
    assert str(datetime.now(UTC).year) in said
    assert "validation accuracy out of 100 100.0 96.4 to 100.0 100" in said
    assert "data/train.txt, which holds 10 distinct examples" in said
    assert "at least 50 out of 100" in said

    toy.train(wrong=[3, 13, 23, 33, 43, 53, 63, 4])
    said = words(toy)
    assert "Challenger refused. The gate refused version 2" in said
    assert "Examples broken: 8 of 110" in said
    assert "family: <b>3 11 100.0 36.4" in said

    promotion.promote("toy", 2, force=True, workspace=toy.workspace)
    said = words(toy)
    assert "Nobody has to act" in said
    assert "Mistakes on validation: 8 of 100" in said
    assert "family: <b>3 30.0 7 10" in said
    assert "validation data changed" not in said

    toy.edit(gate={"approval": True})
    toy.data("validation", range(120))
    toy.train(wrong=[4])
    toy.train("echo")
    said = words(toy)
    summary = said.partition("Held back.")[0]
    assert "Someone has to act on 2 of 2 models" in summary
    assert "Awaits approval embodiflow promote toy 3" in summary
    assert "No champion" in summary
    assert "it is built on toy/3, which has not been promoted" in said
    assert "version 3, the challenger 99.2" in said
    assert "version 2, the champion 93.3" in said
    assert "Examples fixed: 7 of 130" in said
    assert said.count("The validation data changed.") == 1

    promotion.promote("toy", 3, workspace=toy.workspace)
    promotion.promote("echo", 1, workspace=toy.workspace)
    promotion.rollback("toy", "too slow", toy.workspace)
    said = words(toy)
    assert "Version 1 is in service, though it is built on toy/3, which was rolled back" in said
    assert "rolled back to version 2" in said


def test_unfinished_registrations_and_lost_files_are_reported(toy):
    registry = toy.registry
    registry.create("empty", "")
    assert "No run has finished registering its first version" in words(toy)

    version = registry.resolve("toy")
    run = registry.artifact(version, "model").parent
    for path in (*run.glob("gate/*"), run / "lineage.json", run / "trained.json"):
        whole = path.read_bytes()
        path.write_bytes(whole[:5])
        assert re.search(r"Damaged files\. .* of toy/1 (cannot be read|is damaged)", words(toy))
        path.write_bytes(whole)
    (registry.model_folder(version) / "model.json").write_text("{}")
    assert "its weights do not match their checksum" in words(toy)

    shutil.rmtree(run)
    registry.client.delete_model_version_tag("toy", "1", "terms")
    said = words(toy)
    assert "has lost its model" in said
    assert "No run has finished registering version 1" in said
    assert "validation accuracy out of 100 100.0 – unknown" in said


def test_many_versions_leave_the_page_small_and_the_champion_on_it(toy):
    first = (registry := toy.registry).resolve("toy")
    for _ in range(3 * MAX_VERSIONS):
        registry.client.create_model_version("toy", first.source, first.run_id, first.tags)
    said = words(toy)
    assert said.count(": passed over") == MAX_VERSIONS
    assert "1: in service" in said
    assert f"lists all {3 * MAX_VERSIONS + 1} versions" in said


def test_pictures_stop_when_the_page_is_full(tmp_path):
    (picture := tmp_path / "a.png").write_bytes(bytes(page.PICTURE_BYTES // 3))
    shown = page.Details(1, True, pictures=[picture])
    html = page.render("", [page.Section(f"m{n}", shown=shown) for n in range(10)])
    assert (html.count("<img"), html.count("It is left out")) == (3, 7)


def test_each_score_gets_its_own_interval_and_count():
    metrics = {"test_success": 5, "test_agent_success": 5, "test_agent_steps": 5, "ece": 0.1}
    metrics |= {"test_examples": 200, "test_agent_examples": 20}
    intervals = {"ours": [5, 1, 9], "agent": [5, 2, 8]}
    found = scores.reported(metrics, intervals, "success", built_in=True)
    assert {key: figure[2:] for key, figure in found.items()} == {
        "test_success": ("out of 100", (1, 9), 200),
        "test_agent_success": ("out of 100", (2, 8), 20),
        "test_agent_steps": ("", None, 20),
        "ece": ("0 to 1, lower is better", None, None),
    }
    assert not scores.reported(metrics, {}, "success", built_in=False)["test_success"].unit


@pytest.mark.parametrize("content", ["", "7", "[1]", '{"a": [1, 2, "x"], "b": NaN, "c": true}'])
def test_a_stage_s_odd_reports_are_skipped(tmp_path, content):
    for name in ("metrics.json", "intervals.json", "errors.json"):
        (tmp_path / name).write_text(content)
    lines = ['{"loss": NaN}', "{", *(json.dumps({"loss": n}) for n in range(999))]
    (tmp_path / "curves.jsonl").write_text("\n".join(lines))
    found = StageReport(tmp_path)
    assert not (found.counts() or found.intervals() or found.errors())
    chart = Chart.of_curve("", found.curves()["loss"])
    assert (len(chart.marks), chart.y_range) == (MAX_POINTS, (9.5, 989))


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_in_a_browser_it_fits_a_phone_and_markup_stays_text(toy, tmp_path):
    folder = "build/metrics/toy"
    write_json(toy.root / "notes/errors.json", [{MARKUP: MARKUP, "long": "x" * 5000}])
    write_json(toy.root / "notes/metrics.json", {MARKUP: 1.5, "test_examples": 7, "test_a": 0.5})
    stages = (toy.root / "dvc.yaml").read_text()
    stages = stages.replace("[train.py, data/", "[train.py, notes, data/")
    stages = stages.replace("[build/toy]", f"[build/toy, {folder}]").replace(
        "train.py toy", f"train.py toy && mkdir -p {folder} && cp notes/* {folder}"
    )
    (toy.root / "dvc.yaml").write_text(stages)
    promotion.promote("toy", toy.train(wrong=[3], review=False), MARKUP, True, toy.workspace)
    toy.train(wrong=list(range(30)))
    assert "test a 0.5 – 7" in words(toy)

    opened = written(toy).read_text().replace("<details", "<details open")
    (tmp_path / "opened.html").write_text(opened)
    (frame := tmp_path / "frame.html").write_text("""
        <iframe src="opened.html" width="390" onload="
          const page = this.contentDocument, root = page.documentElement;
          document.body.textContent = JSON.stringify({
            overflow: root.scrollWidth - root.clientWidth,
            scripts: page.scripts.length,
            text: page.body.innerText,
          })"></iframe>""")
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
    flags += ["--disable-background-networking", "--disable-component-update"]
    flags += ["--allow-file-access-from-files", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)
    dom = command(tmp_path, "chromium", *flags, "--dump-dom", frame.as_uri()).stdout
    seen = json.loads(unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))
    assert (seen["overflow"], seen["scripts"]) == (0, 0)
    assert seen["text"].count(MARKUP) >= 3
    assert "family: <b>" in seen["text"]
