"""Commands as people give them, and sentences that are no command."""

import random
from string import Formatter
from typing import NamedTuple

from embodiflow.goals.data.practice.phrasing import expand, inflected, noise, typed
from embodiflow.goals.data.practice.scenes import Mention, Scene
from embodiflow.goals.data.practice.wordings import ACTIONS, PHRASES, Action
from embodiflow.goals.schema import Example, Goal

HINTED = [action for action in ACTIONS if action.hints]
SIMPLE = [action for action in ACTIONS if ";" not in action.goal and action.kinds.count(" ") < 2]
# Beside another step, going somewhere is only the way to it.
WAYS = ("CLOSE(character", "FACING(character", "INSIDE(character")
STEPS = [action for action in SIMPLE if not action.goal.startswith(WAYS)]


class Step(NamedTuple):
    text: str
    goal: str  # With a slot for each object.
    objects: dict[str, Mention]


Said = tuple[str, list[Step]]  # A text, and the steps that it asks for.


class Speaker:
    """Says one thing in a new scene."""

    def __init__(self, rng: random.Random) -> None:
        self.rng, self.scene = rng, Scene(rng, listed=rng.random() < 0.88)

    def order(self) -> Said:
        step = self._step(ACTIONS)
        way = self._say("<on_the_way><then>") if self.rng.random() < 0.07 else ""
        aside = self._say("<aside>(.|,|!) ") if self.rng.random() < 0.04 else ""
        return aside + self._say("<request>", way + step.text), [step]

    def hint(self) -> Said:
        step = self._step(HINTED, hinted=True)
        return self._say("<hint>", step.text), [step]

    def steps(self) -> Said:
        form = self.rng.random()
        if form < 0.15:
            steps = [self._step(STEPS), self._step(STEPS)]
            return self._say("<in_order>", steps[0].text, steps[1].text), steps
        if form < 0.3:
            hinted = [action for action in STEPS if action.hints]
            steps = [self._step(hinted, self.rng.random() < 0.6) for _ in range(2)]
            return self._say("{order}(,|, and| and|.) {other}", *(s.text for s in steps)), steps
        steps = [self._step(STEPS) for _ in range(2 + (form > 0.93))]
        return self._say("<request>", self._say("<then>").join(s.text for s in steps)), steps

    def order_with_prohibition(self) -> Said:
        step = self._step(SIMPLE)
        return self._say("<with_prohibition>", step.text, self._forbidden()), [step]

    def prohibition(self) -> Said:
        return self._say("<prohibition>", self._forbidden()), []

    def remark(self) -> Said:
        return self._say("<remark>", self._step(SIMPLE).text), []

    def question(self) -> Said:
        return self._say("(|||||<well>, )<question>(?|)"), []

    def chatter(self) -> Said:
        return self._say("<chatter>"), []

    def _forbidden(self) -> str:
        """An order whose negation asks for nothing, as "don't leave it open" would."""
        while True:
            wording = expand((action := self._action(SIMPLE)).orders, PHRASES, self.rng)
            if not wording.startswith(("leave", "keep")):
                return self._filled(action, wording).text

    def _action(self, actions: list[Action], hinted: bool = False) -> Action:
        """Each hint has to be learned by itself, so rare actions get more than their share."""
        shares = [action.share ** (0.6 if hinted else 1) for action in actions]
        return self.rng.choices(actions, shares)[0]

    def _step(self, actions: list[Action], hinted: bool = False) -> Step:
        action = self._action(actions, hinted)
        wording = expand(action.hints if hinted else action.orders, PHRASES, self.rng)
        return self._filled(action, wording)

    def _filled(self, action: Action, wording: str) -> Step:
        slots, objects = _slots(wording), {}
        for slot, kind in zip("xyzw", action.kinds.split(), strict=False):
            if slot in slots:
                objects[slot] = self.scene.mention(kind)
            elif slot in _slots(action.goal):
                objects[slot] = self.scene.implied(kind)
        others = {kind: self.scene.aside(kind) for kind in slots if kind not in objects}
        return Step(wording.format_map(objects | others), action.goal, objects)

    def _say(self, frames: str, order: str = "", other: str = "") -> str:
        frame = expand(frames, PHRASES, self.rng)
        forms = {"order": order, "ing": inflected(order, "ing"), "did": inflected(order, "ed")}
        fixed = forms | {
            "other": other,
            "othering": inflected(other, "ing"),
            "otherdid": inflected(other, "ed"),
            "noise": noise(self.rng),
        }
        mentions = {kind: self.scene.aside(kind) for kind in _slots(frame) if kind not in fixed}
        return frame.format_map(fixed | mentions)


SHARES = {
    Speaker.order: 39,
    Speaker.hint: 22,
    Speaker.steps: 14,
    Speaker.order_with_prohibition: 3,
    Speaker.prohibition: 7,
    Speaker.remark: 4,
    Speaker.question: 5,
    Speaker.chatter: 6,
}
ABSENT = 0.1  # The share of commands about something that is not there.


def command(rng: random.Random) -> Example:
    """A goal names an absent object as the speaker did, which makes the interpreter decline."""
    speaker = Speaker(rng)
    [say] = rng.choices(list(SHARES), list(SHARES.values()))
    text, steps = say(speaker)
    wanted = [step.objects[slot] for step in steps for slot in _slots(step.goal)]
    spoken = [mention for mention in wanted if mention.phrase]
    absent = rng.choice(spoken) if spoken and rng.random() < ABSENT else None
    if absent and speaker.scene.listed:
        speaker.scene.remove(absent)

    def name(mention: Mention) -> str:
        return mention.bare if mention is absent else mention.name

    goals = (s.goal.format_map({k: name(m) for k, m in s.objects.items()}) for s in steps)
    goal = Goal.parse("; ".join(goals)).as_answer()
    text = typed(text, rng, typos=speaker.scene.listed and not absent)
    return Example(text, speaker.scene.objects(), goal, family=say.__name__)


def _slots(wording: str) -> list[str]:
    fields = (field for _, field, _, _ in Formatter().parse(wording) if field)
    return list(dict.fromkeys(field.partition(".")[0] for field in fields))
