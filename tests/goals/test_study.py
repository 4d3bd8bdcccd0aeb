"""One fold of the goal study, on a tiny model."""

import weakref
from dataclasses import replace

import pytest

from embodiflow.files import read_json
from embodiflow.goals.config import GREEDY, CoreConfig
from embodiflow.goals.model import interpreter
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.schema import Answer, Candidate, Goal, save_examples
from embodiflow.learning.job import Job
from embodiflow.startup import collector_paused
from embodiflow.studies.goals import study_baselines, study_summary
from embodiflow.studies.goals.folds import VIEWS, save_answers, save_pools
from embodiflow.studies.goals.tuned import Fold

CORE = CoreConfig(1, 8, 0.01, 0.5, 0.5, 0, 1, False, 1, 1, 0.5, 0.25, 1)


@pytest.fixture
def fold(sft_config, examples):
    train, test = examples[:8], examples[8:10]
    pooling = replace(GREEDY, max_new_tokens=12, temperatures=(1.0,), top_k=5)
    return Fold(train, test, [(*e.objects, "wall") for e in test], sft_config, pooling, CORE)


def test_a_fold_holds_one_network_at_a_time(fold, monkeypatch):
    load, alive, counts = interpreter.load_language_model, weakref.WeakSet(), []

    def counted(*args, **options):
        network, tokenizer = load(*args, **options)
        alive.add(network)
        counts.append(len(alive))
        return network, tokenizer

    monkeypatch.setattr(interpreter, "load_language_model", counted)
    with collector_paused():  # As it nearly is in a stage.
        fold.paper(0.1, vary_pools=False, job=Job(quiet=True))
    assert counts == [1, 1, 1]


def test_a_fold_answers_with_the_paper_s_methods_and_the_product(fold, examples, tmp_path):
    paper = fold.paper(0.1, vary_pools=False, job=Job(quiet=True))
    assert paper.keys() >= {"sft greedy", "dpo", "core ranked", "core ranked, whole scene"}

    GoalInterpreter.create(fold.sft, [], 0, examples[14:]).save(tmp_path)
    product = fold.product(tmp_path, examples[14:], examples[10:14], Job(quiet=True))
    assert {method: len(given) for method, given in product.items()} == {
        "interpreter": 2,
        "interpreter, whole scene": 2,
    }


def test_a_file_is_scored_beside_the_baselines(sft_config, examples, tmp_path):
    GoalInterpreter.create(sft_config, examples[:8], 0).save(model := tmp_path / "model")
    save_examples(test := tmp_path / "test.jsonl", examples[:3])
    study_baselines.run(model, model, test, tmp_path / "out.json")
    found = read_json(tmp_path / "out.json")
    assert (found["nearest neighbour"]["exact"][0], found["new wordings"]) == (100, 0)
    assert found["sft ranked"] == found["core ranked"]


def test_intervals_resample_whole_families(examples, tmp_path):
    test = [replace(e, id=str(n), family="ab"[n % 2]) for n, e in enumerate(examples)]
    half = [example.goal if example.family == "a" else Goal.parse("HUM") for example in test]
    save_examples(tmp_path / "eai.jsonl", test)
    answers = dict.fromkeys(study_summary.RIVALS.values(), half)
    save_answers(tmp_path / "answers/tuned-small-seen-0.json", test, answers)
    assert summary(tmp_path)["small-seen"]["lookup"]["interval"] == [0, 100]


def test_the_interpreter_is_scored_from_its_pools(examples, tmp_path):
    test = [replace(e, id=str(n)) for n, e in enumerate(examples[:4])]
    save_examples(tmp_path / "eai.jsonl", test)
    right, wrong = [Candidate(e.goal, 0.4) for e in test], Candidate(Goal.parse("HUM"), 0.5)
    given = [
        Answer([right[0]], unsure=False),
        Answer([right[1]], unsure=True),
        Answer([wrong, right[2]], unsure=False),
        Answer([wrong], unsure=True),
    ]
    for fold, part in enumerate((slice(2), slice(2, 4))):
        path = tmp_path / f"pools/unseen-{fold}.json"
        save_pools(path, test[part], dict.fromkeys(VIEWS, given[part]))
    [(group, rows)] = summary(tmp_path).items()
    choices = [rows[f"interpreter{each}"] for each in ("", ", never unsure", " best")]
    assert group == "small-unseen"
    assert [(row["exact"], row["wrong_goal"]) for row in choices] == [(25, 25), (50, 50), (75, 25)]


def summary(folder):
    paths = (folder / name for name in ("eai.jsonl", "answers", "pools", "out.json", "exports"))
    study_summary.run(*paths)
    return read_json(folder / "out.json")
