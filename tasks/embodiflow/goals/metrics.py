"""F1 between predicted and reference goals, micro-averaged as in EAI."""

from collections.abc import Sequence
from typing import NamedTuple

from embodiflow.goals.schema import ATOM_KINDS, Atom, Goal
from embodiflow.learning.measures import Measure


class Difference(NamedTuple):
    right: Goal
    wrong: Goal
    missed: Goal

    def counts(self, kind: str = "all") -> tuple[int, int]:
        """The numerator and the denominator of F1."""
        right, wrong, missed = (sum(kind in ("all", a.kind) for a in atoms) for atoms in self)
        return 2 * right, 2 * right + wrong + missed

    def f1(self, kind: str = "all") -> float:
        """From 0 to 1. Saying nothing where nothing is wanted is right."""
        earned, possible = self.counts(kind)
        return earned / possible if possible else 1.0


def compare(predicted: Goal, reference: Goal) -> Difference:
    """Pair as many atoms as possible. A repeat counts once, and a reference atom matches once."""
    partners: dict[int, Atom] = {}

    def place(atom: Atom, tried: set[int]) -> bool:
        # Alternatives can overlap, so an earlier atom may have to move over.
        for index, wanted in enumerate(reference):
            if index not in tried and atom in wanted.choices():
                tried.add(index)
                if index not in partners or place(partners[index], tried):
                    partners[index] = atom
                    return True
        return False

    wrong = [atom for atom in dict.fromkeys(predicted) if not place(atom, set())]
    missed = [atom for index, atom in enumerate(reference) if index not in partners]
    return Difference(Goal(partners.values()), Goal(wrong), Goal(missed))


def is_exact(predicted: Goal, reference: Goal) -> bool:
    """A reference can repeat an atom for two objects of one name. An answer cannot."""
    difference = compare(predicted, reference)
    return not difference.wrong and len(difference.right) == len(set(reference))


def f1_measure(differences: Sequence[Difference], kind: str = "all") -> Measure:
    """F1 from 0 to 100."""
    counts = [difference.counts(kind) for difference in differences]
    return Measure([100 * earned for earned, _ in counts], [possible for _, possible in counts])


def f1_scores(predicted: Sequence[Goal], references: Sequence[Goal]) -> dict[str, float]:
    differences = [compare(*pair) for pair in zip(predicted, references, strict=True)]
    return {f"{kind}_f1": f1_measure(differences, kind).value for kind in (*ATOM_KINDS, "all")}


def best_candidate(pool: Sequence[Goal], reference: Goal) -> Goal:
    return max(pool, key=lambda candidate: compare(candidate, reference).f1())


def utility(candidate: Goal, reference: Goal, edge_weight: float) -> float:
    """How good CORE takes a candidate to be."""
    difference = compare(candidate, reference)
    return difference.f1() + edge_weight * difference.f1("edge")
