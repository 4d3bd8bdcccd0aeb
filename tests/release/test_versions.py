"""A version answers with its own code and files, whatever happens around it."""

import os
import shutil
import sys

import pytest

from embodiflow.errors import BrokenModelError, EmbodiflowError
from embodiflow.hosting.checksum import checksum
from embodiflow.ops import evaluation, inference, promotion, registry
from embodiflow.ops.release import files
from embodiflow.ops.report import report
from support import cli, cli_json, command


def parity(toy, version=None):
    return inference.predict("toy", [4], version, toy.workspace)[0]["parity"]


def test_an_edit_of_the_code_is_a_new_version_and_changes_no_old_one(toy):
    kind = toy.root / "parity.py"
    kind.write_text(kind.read_text().replace('{"parity": truth', '{"parity": "very " + truth'))
    assert toy.train() == 2
    kind.unlink()
    assert (parity(toy, 1), parity(toy, 2)) == ("even", "very even")
    script = """
import mlflow, sys
print(*(mlflow.pyfunc.load_model(f"models:/toy/{n}").predict([4])[0]["parity"] for n in (2, 1)))
assert "embodiflow" not in sys.modules
"""
    env = {"MLFLOW_TRACKING_URI": toy.workspace.tracking_uri}
    assert (
        command(toy.root.parent, sys.executable, "-c", script, env=env).stdout == "very even even\n"
    )


def test_bad_rows_are_named_and_a_dead_process_is_replaced(toy, tmp_path):
    with pytest.raises(EmbodiflowError, match="a number is negative"):
        inference.predict("toy", [-1], workspace=toy.workspace)
    (rows := tmp_path / "rows.csv").write_text("Number\n3\nmany\n")
    with pytest.raises(EmbodiflowError, match="line 3: it needs int in `number`"):
        inference.predict("toy", rows, workspace=toy.workspace)
    inference.load("toy", workspace=toy.workspace).close()
    assert parity(toy) == "even"


@pytest.mark.parametrize("file", ["artifacts/model/model.json", "code/parity.py", "version.json"])
def test_damage_to_any_part_is_refused(toy, file):
    version = toy.registry.resolve("toy")
    assert checksum(toy.root / "build/toy") == version.tags["digest"]
    with (toy.registry.artifact(version, "model") / file).open("a") as damaged:
        damaged.write(" ")
    with pytest.raises(BrokenModelError, match="toy/1 in the registry is damaged"):
        parity(toy)
    assert registry.models(toy.workspace)[0].status.startswith("damaged: ")


@pytest.mark.parametrize("size", [0, 50, 20_000])
def test_a_database_that_was_cut_short_is_named_and_left_as_it_is(toy, size):
    os.truncate(database := toy.workspace.home / "mlflow.db", size)
    with pytest.raises(EmbodiflowError, match=r"mlflow\.db is damaged: .* Put back a copy"):
        registry.models(toy.workspace)
    assert database.stat().st_size == size


def test_versions_share_the_large_files_that_they_have_in_common(toy, monkeypatch):
    monkeypatch.setattr(files, "SHARED_BYTES", 500)
    versions = [toy.registry.resolve(f"toy/{number}") for number in (1, toy.train(seed=1))]
    old, new = (files.package(toy.workspace, version) for version in versions)
    assert (new / "code/parity.py").samefile(old / "code/parity.py")
    assert not (new / "artifacts/model/model.json").samefile(old / "artifacts/model/model.json")
    shutil.rmtree(old)
    assert parity(toy) == "even"


def test_every_page_of_the_registry_is_read(toy):
    client = toy.registry.client
    for number in range(120):
        client.create_registered_model(f"another team's {number}")
    assert [version.name for version in registry.models(toy.workspace)] == ["toy"]


def test_what_people_do_in_mlflow_s_own_pages_loses_nothing(toy, tmp_path):
    client = toy.registry.client
    client.create_registered_model("echo")
    client.create_model_version("echo", tmp_path.as_uri())
    assert (toy.train("echo"), toy.champion("echo")) == (2, 2)
    for run in client.search_runs([toy.registry.experiment]):
        client.delete_run(run.info.run_id)
    client.delete_registered_model_alias("toy", "champion")
    assert (toy.train(seed=1), toy.champion()) == (2, 2)

    client.delete_model_version("toy", "2")
    toy.train(seed=2)
    assert toy.verdict(3).waits
    assert promotion.rollback("toy", workspace=toy.workspace).version == 1
    client.delete_model_version("echo", "2")
    assert "toy" in report(tmp_path / "report.html", toy.workspace).read_text()


def test_evaluate_compares_versions_on_a_user_s_file(toy, tmp_path):
    toy.train(wrong=[3, 13])
    (file := tmp_path / "mine.txt").write_text("3 13 4 14 1000")
    arguments = ("evaluate", file, "--model", "toy", "--model", "toy/2", "--by", "Family")
    first, second = cli_json(toy.root, *arguments)
    assert (first["model"], first["accuracy"], first["trained"]) == ("toy/1", 100, 1)
    assert (second["accuracy"], second["gain"]) == (60, -40)
    assert {k: v["accuracy"] for k, v in second["slices"].items()} == {
        "<b>0": 100,
        "<b>3": 0,
        "<b>4": 100,
    }
    assert [each["example"] for each in second["differences"]] == ["13", "3"]
    assert "Answers that differ: 2" in cli(toy.root, *arguments).stdout
    with pytest.raises(EmbodiflowError, match="no slice called 'room'; they have family"):
        evaluation.evaluate(file, ["toy"], "room", toy.workspace)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("class Parity", "class Oddity", "there is no such class"),
        ("def load", "def lode", "parity:Parity has no load"),
        ('{"parity": truth', '{"party": truth', "lacks the signature's outputs"),
    ],
)
def test_a_newcomer_s_mistakes_are_named(toy, old, new, message):
    kind = toy.root / "parity.py"
    kind.write_text(kind.read_text().replace(old, new))
    with pytest.raises(EmbodiflowError, match=message):
        toy.train()
