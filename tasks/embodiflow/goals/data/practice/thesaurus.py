"""The words that an interpreter knows before it has read any example."""

import re
from collections import Counter, defaultdict
from importlib.resources import files

from embodiflow.goals.data.practice.sentences import sentences
from embodiflow.goals.data.practice.things import ADJECTIVES, EVERYTHING
from embodiflow.goals.data.practice.wordings import ACTIONS, PHRASES


def other_names() -> dict[str, tuple[list[str], list[str]]]:
    """For each name, its synonyms and the looser words for it."""
    text = files(__package__).joinpath("thesaurus.txt").read_text("utf-8")
    entries = [*re.sub(r"#.*", "", text).split(), *map("/".join, EVERYTHING)]
    same: defaultdict[str, set[str]] = defaultdict(set)
    loose: defaultdict[str, set[str]] = defaultdict(set)
    for entry in entries:
        names, _, looser = entry.partition("~")
        for name in names.split("/"):
            same[name].update(names.split("/"))
            loose[name].update(filter(None, looser.split("/")))
    return {name: (sorted(same[name] - {name}), sorted(loose[name])) for name in same}


def word_counts() -> Counter[str]:
    """The words of the practice commands' wordings and of the names, and how often each is used."""
    wordings = [*PHRASES.values(), *(f"{action.orders} {action.hints}" for action in ACTIONS)]
    wordings += [line.instruction for _, line in sentences()]
    text = re.sub(r"<\w+>|{[\w.]+}", " ", " ".join([*wordings, *ADJECTIVES, *other_names()]))
    return Counter(re.findall(r"[a-z]+", text.lower()))
