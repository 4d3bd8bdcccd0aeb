"""What can be had without a model."""

from collections import Counter, defaultdict
from collections.abc import Sequence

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
