"""`embodiflow export`, and the folder that it writes, on a workspace's own kind."""

import json
import shutil
import subprocess
import sys

import pytest

from embodiflow.errors import EmbodiflowError
from embodiflow.evidence import compared
from embodiflow.hosting.checksum import checksum
from embodiflow.kind import Result
from embodiflow.ops import export_folder
from embodiflow.ops.export import export, shortfall
from embodiflow.ops.system.paths import Workspace
from support import cli, cli_json
from toy import Toy

# The variable FAULT makes its exports go wrong in one way or another.
HOOK = """
    exports = Exports(["numpy"], ["coarse", "exact"])

    @classmethod
    def export(cls, path, folder, precision):
        model, fault = cls.load(path).model, os.environ.get("FAULT")
        if fault == "crash":
            raise RuntimeError("the converter broke")
        if fault == "lossy" and precision == "coarse":
            model["wrong"] = [7]
        if fault == "wrong":
            model["wrong"] = list(range(30))
        (folder / "model.json").write_text(json.dumps(model | {"fault": fault}))

    @classmethod
    def load_export(cls, folder):
        print("loading")
        if (loaded := cls.load(folder)).model["fault"] == "undeclared":
            import pandas
        return loaded
"""


@pytest.fixture(scope="module")
def toy(first_toy, tmp_path_factory):
    """Its first version has no hook. Its second, the champion, has one."""
    root = tmp_path_factory.mktemp("exporting") / "toy"
    toy = Toy(Workspace(shutil.copytree(first_toy.root, root, symlinks=True)))
    kind = (root / "parity.py").read_text()
    imports = "import os\nfrom embodiflow.kind import Exports\n"
    (root / "parity.py").write_text(imports + kind + HOOK)
    assert toy.train() == toy.champion() == 2
    (root / "parity.py").write_text("raise SystemExit('a version carries its own code')")
    return toy


@pytest.fixture(scope="module")
def made(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("made") / "deep" / "my 导出"
    return folder, cli_json(toy.root, "export", "toy", folder)


def run(folder, lines, *arguments):
    command = [sys.executable, "-I", folder, *arguments]
    return subprocess.run(command, input=lines, capture_output=True, check=False, cwd="/")


def test_it_records_its_version_and_both_scores(toy, made):
    folder, printed = made
    expected = {"name": "toy", "version": 2, "precision": "coarse", "score": 100, "examples": 100}
    assert printed.items() >= {**expected, "version_score": 100, "folder": str(folder)}.items()
    record = json.loads((folder / "export.json").read_text())
    assert record.items() >= expected.items()
    assert record["run_id"] == toy.registry.resolve("toy").run_id
    assert (folder / "requirements.txt").read_text().startswith("numpy==")
    assert [each.name for each in folder.parent.iterdir()] == [folder.name]


def test_every_line_gets_a_line_and_a_bad_one_stops_nothing(made):
    bad = {
        b"": "not one JSON value",
        b"{": "not one JSON value",
        b"[" * 100_000: "not one JSON value",
        b'{"number": 1, "number": 2}': "two keys",
        b'{"numeral": 1}': "needs int in `number`",
        b"NaN": "needs int in `number`",
        b'"\xff"': "UTF-8",
        b"-1": "a number is negative",
        b" " * (5 << 20) + b"1": "over the limit",
    }
    lines = [b'\xef\xbb\xbf{"Number": 3}\r', *(each for line in bad for each in (line, b"4"))]
    done = run(made[0], b"\n".join(lines))
    first, *rest = map(json.loads, done.stdout.splitlines())
    assert (done.returncode, first, rest[1::2]) == (0, {"parity": "odd"}, [{"parity": "even"}] * 9)
    for number, (reply, said) in enumerate(zip(rest[::2], bad.values(), strict=True), 1):
        assert reply["error"].startswith(f"line {2 * number}: ") and said in reply["error"]


def test_it_answers_a_line_without_waiting_for_the_next(made):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([sys.executable, made[0]], **pipes) as process:
        for number, parity in enumerate(["even", "odd"]):
            process.stdin.write(b"%d\n" % number)
            assert json.loads(process.stdout.readline()) == {"parity": parity}


def test_a_copy_that_was_cut_short_says_so(made, tmp_path):
    folder = shutil.copytree(made[0], tmp_path / "copy")
    (folder / "model/model.json").write_text("{")
    done = run(folder, b"1\n")
    assert done.returncode == 1 and b"model.json is missing or damaged" in done.stderr


def test_a_precision_that_falls_short_gives_way_to_the_next(toy, made, tmp_path, monkeypatch):
    monkeypatch.setenv("FAULT", "lossy")
    folder = shutil.copytree(made[0], tmp_path / "earlier")
    printed = cli(toy.root, "export", "toy/2", folder).stdout
    assert "coarse was not used: its score is 99.0 against the version's 100.0" in printed
    assert "Exported toy/2 in exact" in printed
    assert json.loads(run(folder, b"7\n").stdout) == {"parity": "odd"}


@pytest.mark.parametrize(
    ("fault", "model", "precision", "said"),
    [
        ("lossy", "toy", "coarse", "toy/2 was not exported. In coarse, its score is 99.0"),
        ("wrong", "toy", "", "In exact, its score is 70.0 against the version's 100.0"),
        ("crash", "toy", "", "the converter broke"),
        ("undeclared", "toy", "exact", "needs pandas, which is not among its requirements"),
        ("", "toy", "int3", "has no precision 'int3'; it has coarse, exact"),
        ("", "toy/1", "", "its kind has no `exports`"),
        ("", "tot", "", "no model called tot"),
    ],
)
def test_a_failure_leaves_the_earlier_export(
    toy, made, tmp_path, monkeypatch, fault, model, precision, said
):
    monkeypatch.setenv("FAULT", fault)
    before = checksum(folder := shutil.copytree(made[0], tmp_path / "earlier"))
    with pytest.raises(EmbodiflowError, match=said):
        export(model, folder, precision, toy.workspace)
    assert (checksum(folder), list(tmp_path.iterdir())) == (before, [folder])


def test_a_version_from_before_exports_is_told_what_to_do(toy, tmp_path, monkeypatch):
    monkeypatch.setattr(export_folder, "START", export_folder.START.with_name("absent.py"))
    with pytest.raises(EmbodiflowError, match="release that cannot export"):
        export("toy", tmp_path / "a" / "b", workspace=toy.workspace)
    assert not list(tmp_path.iterdir())


def test_nothing_but_an_export_is_replaced(toy, made, tmp_path, monkeypatch):
    (tmp_path / "own/model").mkdir(parents=True)
    (notes := shutil.copytree(made[0], tmp_path / "earlier") / "notes.txt").write_text("mine")
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    cases = {"../own": "holds model", notes.parent: "holds notes", notes: "a file", ".": "in use"}
    (driver := shutil.copytree(made[0], tmp_path / "added") / "code/driver.py").write_text("")
    (tmp_path / "labels").mkdir()
    (tmp_path / "labels/export.json").write_text('{"files": []}')
    cases |= {driver.parents[1]: "holds code/driver.py", "../labels": "holds export.json"}
    for folder, said in cases.items():
        with pytest.raises(EmbodiflowError, match=said):
            export("toy", folder, workspace=toy.workspace)


def test_what_counts_as_falling_short():
    def losing(points, examples=200, **details):
        old = [Result(f"{n:03}", 100, **details) for n in range(examples)]
        new = [Result(r.id, 100 - points * (r.id == "000"), **details) for r in old]
        return compared(new, old)

    assert not shortfall(losing(100), [], exact=False)
    assert "99.0" in shortfall(losing(100, 100), [], exact=False)
    assert not shortfall(losing(100, 100), [], exact=True)
    assert "pinned example wrong: '000'" in shortfall(
        losing(0), [losing(1, required=True)], exact=True
    )

    def succeeding(score):
        return [Result(f"{n}", 100, further={"task_success": score}) for n in range(20)]

    assert "task_success is 0.0" in shortfall(compared(*map(succeeding, (0, 100))), [], False)
