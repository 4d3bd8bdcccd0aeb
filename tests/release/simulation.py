"""Made-up models of a known true score, put through the gate's real decision.

A model gets the hard examples wrong, as every seed does, and also some others by its own luck, so
errors flip both ways between two models. A better or worse one has fewer or more errors of both
sorts. `python tests/release/simulation.py` prints the rates in docs/promotion.md.
"""

import random

from embodiflow.evidence import Comparison, Evidence, Rival
from embodiflow.kind import Result
from embodiflow.ops.release.decision import decide
from embodiflow.ops.release.gate import best_of
from embodiflow.params.gate import Rules

RULES = Rules(floor=75, margin=5, confidence=0.9, approval=False, min_examples=30)
# Each family's validation examples and checks, and the sizes of goals, as in the default split.
FAMILIES = [(0, 4), (3, 2), (0, 1), (0, 5), (0, 5), (1, 3), (2, 1), (2, 3), (2, 3), (2, 3), (4, 1)]
FAMILIES += [(3, 2), (2, 2), (0, 4), (4, 1), (2, 3), (5, 0), (2, 3), (1, 2), (5, 0), (2, 3), (2, 3)]
FAMILIES += [(1, 2), (1, 0), (0, 1), (3, 2)]
SIZES = [1] * 10 + [2] * 20 + [3] * 7 + [4, 5, 6] * 4
LOSSES = (20, 33, 50, 50, 100)  # What an error costs of an example's score.
HARD, LUCK = 0.11, 0.035  # The shares of the examples that have each sort of error.
MEAN_LOSS = sum(LOSSES) / len(LOSSES)


class World:
    def __init__(self, seed, size=49):
        self.rng = rng = random.Random(seed)
        usual = [family for family, (count, _) in enumerate(FAMILIES) for _ in range(count)]
        families = usual if size == len(usual) else rng.choices(usual, k=size)
        checked = [family for family, (_, count) in enumerate(FAMILIES) for _ in range(count)]
        self.size = size
        self.examples = [
            ({"family": str(family)}, 2 * rng.choice(SIZES), rng.choice(LOSSES), rng.random())
            for family in families + checked
        ]

    def model(self, gain=0.0, forgets=None):
        """Results of a model whose expected score is `gain` above the usual one's."""
        shift = -gain / MEAN_LOSS
        hard = HARD + shift / 2
        luck = ((1 - HARD) * LUCK + shift / 2) / (1 - hard)
        results = []
        for number, (slices, weight, loss, ease) in enumerate(self.examples):
            wrong = ease < hard or self.rng.random() < luck
            score = 0 if slices["family"] == forgets else 100 - loss * wrong
            results.append(Result(str(number), score, slices=slices, weight=weight))
        return results

    def evidence(self, new, *rivals):
        def rival(number, old):
            pairs = list(zip(new, old, strict=True))
            parts = Comparison(pairs[: self.size]), Comparison(pairs[self.size :])
            return Rival(number, "the champion", *parts)

        return Evidence("f1", new[: self.size], new[self.size :], [rival(*r) for r in rivals])


def promoted(gain, trials, size=49, decision=decide):
    """The share of challengers with that gain that pass. One that waits does not."""
    worlds = (World(seed, size) for seed in range(trials))
    found = (decision(w.evidence(w.model(gain), (1, w.model())), RULES)[0] for w in worlds)
    return sum(outcome == "passed" for outcome in found) / trials


def decayed(trials, nights=30, decay=0.5, decision=decide):
    """The share of months in which ever worse challengers leave the champion over 5 lower."""
    fallen = 0
    for seed in range(trials):
        world = World(seed)
        models, champion, best, refusals = [world.model()], 0, 0, 0
        for night in range(1, nights + 1):
            models.append(world.model(-decay * night))
            rivals = ((number, models[number]) for number in dict.fromkeys((champion, best)))
            evidence = world.evidence(models[night], *rivals)
            outcome, _ = decision(evidence, RULES, refusals)
            refusals += outcome == "refused"
            if outcome == "passed":
                champion, best, refusals = night, best_of(night, evidence), 0
        fallen += decay * champion > 5
    return fallen / trials


def forgetful(trials):
    """The share of challengers that pass though they have forgotten one family, of each in turn."""
    passed = 0
    for seed in range(trials):
        world = World(seed)
        new = world.model(forgets=str(seed % len(FAMILIES)))
        passed += decide(world.evidence(new, (1, world.model())), RULES)[0] == "passed"
    return passed / trials


if __name__ == "__main__":
    for size in (5, 10, 20, 30, 49, 100, 400):
        print(f"10 worse, {size} examples: {promoted(-10, 2000, size):.1%}")
    for size in (49, 100):
        for gain in (-5, 0, 2):
            print(f"{gain:+} on {size} examples: {promoted(gain, 2000, size):.1%}")
    print(f"a family forgotten: {forgetful(2080):.1%}\ndecay: {decayed(1000):.1%}")
