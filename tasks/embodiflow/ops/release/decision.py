"""The gate's decision, from the evidence and the rules alone. docs/promotion.md explains it."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from scipy.special import bdtrc

from embodiflow.evidence import Comparison, Evidence, Rival, mean
from embodiflow.kind import Result
from embodiflow.params.gate import Rules

ANY_LOSS = 100  # A margin of the whole scale turns the comparisons off.
# A lower score passes only if it and its interval are within these shares of the margin.
SCORE_SHARE, INTERVAL_SHARE = 0.2, 0.5
PATIENCE, SCEPTICISM = 3, 0.8  # After so many refusals, the confidence that it is better.
SLICE_LOSS, SLICE_CHANCE = 20, 0.2
LEAST_FURTHER = 10  # The examples from which a further score can refuse a version.
ROUNDING = 1e-9

Outcome = Literal["refused", "waiting", "passed"]


class Finding(NamedTuple):
    outcome: Outcome
    reason: str


def decide(evidence: Evidence, rules: Rules, refusals: int = 0) -> Finding:
    """Any refusal decides, and otherwise any doubt. `refusals` were of the versions just before."""
    if evidence.broken:
        return Finding("refused", f"it does not work: {evidence.broken[:1000]}")
    findings = [*_alone(evidence, rules)]
    for rival in evidence.rivals if rules.margin < ANY_LOSS else ():
        findings += _against(rival, evidence.metric, rules, refusals)
    findings += (_unlike(rival) for rival in evidence.rivals if rival.unlike)
    for outcome in ("refused", "waiting"):
        if reasons := [finding.reason for finding in findings if finding.outcome == outcome]:
            return Finding(outcome, "; ".join(reasons[:2]))
    return findings[min(1, len(findings) - 1)]


def _alone(evidence: Evidence, rules: Rules) -> Iterator[Finding]:
    everything = (*evidence.held_out, *evidence.trained)
    if missed := [r for r in everything if r.required and not is_right(r)]:
        first = missed[0].question or missed[0].id
        yield Finding("refused", f"it gets {len(missed)} pinned wrong, such as {first!r:.100}")
    if (size := _own(evidence.held_out)) < rules.min_examples or not evidence.held_out:
        least = max(1, rules.min_examples)
        yield Finding("waiting", f"it has {size} validation examples, and the gate needs {least}")
    score = f"validation {evidence.metric} {mean(evidence.held_out):.1f}"
    if evidence.held_out and mean(evidence.held_out) < rules.floor:
        yield Finding("refused", f"{score} is under the floor of {rules.floor:g}")
    else:
        yield Finding("passed", f"{score} clears the floor of {rules.floor:g}")


def _own(results: Sequence[Result]) -> int:
    return sum(not result.generic for result in results)


def is_right(result: Result) -> bool:
    return result.also.get("exact", result.score) >= 100


def _unlike(rival: Rival) -> Finding:
    whom = f"{rival.role}, version {rival.version}"
    return Finding("waiting", f"it cannot be measured alike with {whom}: {rival.unlike}")


def _against(rival: Rival, metric: str, rules: Rules, refusals: int) -> Iterator[Finding]:
    if rival.unlike:
        return
    both, whom = rival.held_out, f"{rival.role} (version {rival.version})"
    if (size := _own(both.new)) < rules.min_examples or not both.pairs:
        least = max(1, rules.min_examples)
        shared = f"{size} validation examples trained neither it nor {whom}"
        yield Finding("waiting", f"{shared}, and the gate needs {least}")
    else:
        scores = f"validation {metric} {mean(both.new):.1f} against {mean(both.old):.1f} of {whom}"
        yield _in_total(both, f"{scores}, on {len(both.pairs)} examples", rules, refusals)
    # These are often of few examples, and all or nothing, so only a loss beyond doubt counts.
    for name, part in both.further().items():
        lost = len(part.pairs) >= LEAST_FURTHER and part.gain < -rules.margin
        if lost and part.interval(rules.confidence)[1] < 0:
            yield Finding(
                "refused",
                f"validation {name} {mean(part.new):.1f} against {mean(part.old):.1f} of {whom}, "
                f"on {len(part.pairs)} examples",
            )
    for (column, value), part in _forgotten(rival.everything, rules.margin):
        yield Finding(
            "refused",
            f"on {column} {value!r:.100} it scores {mean(part.new):.1f} against "
            f"{mean(part.old):.1f} of {whom}, over {len(part.pairs)} examples",
        )


def _in_total(both: Comparison, scores: str, rules: Rules, refusals: int) -> Finding:
    low, high = both.interval(rules.confidence)
    interval = f"the {rules.confidence:.0%} interval of the difference, {low:+.1f} to {high:+.1f},"
    if low < -rules.margin - ROUNDING:
        return Finding(
            "refused", f"{scores}: {interval} reaches below the margin of {rules.margin:g}"
        )
    slight = both.gain >= -SCORE_SHARE * rules.margin and low >= -INTERVAL_SHARE * rules.margin
    if both.gain < -ROUNDING and not slight:
        return Finding("refused", f"{scores}: {interval} does not show that the loss is slight")
    # Each further try is another chance for a worse model to be lucky.
    if refusals >= PATIENCE and both.interval(SCEPTICISM)[0] < ROUNDING:
        return Finding("waiting", f"{scores}: after {refusals} refusals, that may be luck")
    return Finding("passed", f"{scores}: {interval} is within the margin of {rules.margin:g}")


def _forgotten(both: Comparison, margin: float) -> Iterator[tuple[tuple[str, str], Comparison]]:
    """The slices in which more examples collapse than chance would explain.

    Retraining changes some answers either way. Those that it mends show how often chance does so.
    """
    parts = both.slices()
    chance = (sum(_collapsed(old, new) for new, old in both.pairs) + 0.5) / (len(both.pairs) + 1)
    for key, part in parts.items():
        if part.gain > -max(SLICE_LOSS, margin):
            return
        collapsed = sum(_collapsed(new, old) for new, old in part.pairs)
        if len(parts) * bdtrc(collapsed - 1, len(part.pairs), chance) < SLICE_CHANCE:
            yield key, part


def _collapsed(after: Result, before: Result) -> bool:
    return after.score <= before.score / 2 and before.score > 0
