from dataclasses import replace
from pathlib import Path

from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.evaluation import nearest
from embodiflow.encoder.training import trained_encoder
from embodiflow.files import read_json
from embodiflow.goals.baselines import lookup, nearest_neighbour
from embodiflow.goals.config import FetchConfig
from embodiflow.goals.data.eai import vocabulary
from embodiflow.goals.schema import load_examples
from embodiflow.learning.job import Job
from embodiflow.studies.goals.config import GoalStudyConfig
from embodiflow.studies.goals.folds import fold_of, save_answers
from embodiflow.studies.goals.prompted import Prompter, endpoint_chat, local_chat


def run(
    job: Job,
    fetch: FetchConfig,
    encoder: EncoderConfig,
    goal_study: GoalStudyConfig,
    size: str,
    setting: str,
    fold: int,
    eai: Path,
    scenes: Path,
    out: Path,
) -> None:
    """One fold's answers from each method that leaves the language model as it is."""
    examples, known = load_examples(eai), read_json(scenes)
    train, test = fold_of(examples, setting, fold)
    # The retriever is trained here, on this fold alone: a registered one has seen the test fold.
    retriever = trained_encoder(train, replace(encoder, commands=0), job)
    rows = nearest(retriever.embed, [e.instruction for e in test], [e.instruction for e in train])
    shots = [[train[index] for index in row[: goal_study.shots]] for row in rows]

    endpoint = goal_study.endpoint
    chat = endpoint_chat(endpoint) if endpoint.url else local_chat(goal_study.backbones[size])
    prompter = Prompter(chat, vocabulary(fetch))
    answers = {
        "lookup": lookup(train, test),
        "nearest neighbour": nearest_neighbour(train, test),
        "few-shot": prompter.few_shot(test, shots),
    }
    if setting == "unseen":  # These read no training example, so one setting's folds will do.
        answers |= {
            "zero-shot": prompter.zero_shot(test),
            "chain of thought": prompter.chain_of_thought(test),
            "knowledge graph": prompter.knowledge_graph(test, [known[e.id]["facts"] for e in test]),
        }
    save_answers(out, test, answers)
