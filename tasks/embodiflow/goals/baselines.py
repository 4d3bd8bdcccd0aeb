"""What can be had without a model."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from embodiflow.goals.data.split import normalise
from embodiflow.goals.schema import Example, Goal


def lookup(known: Sequence[Example], examples: Sequence[Example]) -> list[Goal]:
    """The title's commonest goal among those whose objects are present, or else its commonest.

    A new title chooses among all goals.
    """
    table: defaultdict[str, Counter[Goal]] = defaultdict(Counter)
    for example in known:
        table[normalise(example.title or example.instruction)][example.goal.as_answer()] += 1
    every = Counter(example.goal.as_answer() for example in known)
    answers = []
    for example in examples:
        counts = table.get(normalise(example.title or example.instruction), every)
        goals = [goal for goal, _ in counts.most_common()]
        present = [g for g in goals if all(set(a.objects) <= set(example.objects) for a in g)]
        answers.append((present or goals or [Goal()])[0])
    return answers


def nearest_neighbour(known: Sequence[Example], examples: Sequence[Example]) -> list[Goal]:
    """The goal of the known example whose text and objects are nearest by TF-IDF."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    def texts(some: Sequence[Example]) -> list[str]:
        return [" ".join([e.title, e.instruction, *e.objects]) for e in some]

    words = TfidfVectorizer().fit(texts(known))
    similarities = words.transform(texts(examples)) @ words.transform(texts(known)).T
    return [known[index].goal.as_answer() for index in similarities.toarray().argmax(1)]


def logistic_regression(known: Sequence[Example], examples: Sequence[Example]) -> list[Goal]:
    """The likeliest known goal whose objects are present, by TF-IDF of words and pairs of words.

    Each part of a goal, such as a state or an object's place in a relation, has a classifier.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import MultiLabelBinarizer

    def parts(goal: Goal) -> set[str]:
        places = (f"{len(a.objects)} {i} {o}" for a in goal for i, o in enumerate(a.objects))
        return {*places, *(atom.predicate for atom in goal if atom.kind != "edge")}

    goals = list(dict.fromkeys(example.goal.as_answer() for example in known))
    labels = MultiLabelBinarizer().fit(map(parts, goals))
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True)
    seen = words.fit_transform(f"{e.title} {e.instruction}" for e in known)
    asked = words.transform(f"{e.title} {e.instruction}" for e in examples)
    classifier = LogisticRegression(alpha=0.05, solver="newton-cg", tol=1e-5)
    odds = [
        classifier.fit(seen, has).decision_function(asked) if not has.all() else [0] * len(examples)
        for has in labels.transform(parts(example.goal.as_answer()) for example in known).T
    ]
    scores = np.transpose(labels.transform(map(parts, goals)) @ odds)
    orders = ([goals[index] for index in np.argsort(-row, kind="stable")] for row in scores)
    return [
        next((goal for goal in order if not example.absent(goal)), order[0])
        for example, order in zip(examples, orders, strict=True)
    ]
