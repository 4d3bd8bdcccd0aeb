"""Missions, and texts that are none, in the words of wordings.yaml. Each word comes labelled."""

import random
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from ruamel.yaml import YAML

from embodiflow.follower.reading import (
    AFTER,
    ANCHOR,
    AND,
    FORBIDDEN,
    OTHER,
    THEN,
    VERBS,
    Label,
)
from embodiflow.grid.agent_map import COLORS
from embodiflow.grid.tasks import (
    GO,
    LOCATIONS,
    OPEN_DOOR,
    PICK_UP,
    PUT,
    Description,
    Mission,
    Task,
)

WORDINGS = YAML(typ="safe").load(files(__package__).joinpath("wordings.yaml").read_text("utf-8"))
PLAIN = Label()
ALL_TEST = "all of test"
NO_MISSIONS = 0.25  # Their share of the training texts.
NO_MISSION_SHARES = {
    "remark": 4,
    "prohibition": 2,
    "action": 4,
    "thing": 2,
    "description": 3,
    "misfit": 1,
    "condition": 1,
    "near": 2,
}
FILLERS = 0.06  # The most words without meaning that are slipped in, for each word.
UNKNOWN = "[unknown]"  # It stands for any such word, and gets a random vector.

Text = list[tuple[str, Label]]


@cache
def entries(*path: str) -> list[str]:
    found: Any = WORDINGS
    for key in path:
        found = found.get(key, "")
    return [entry.strip() for entry in found.split("|")]


@cache
def wordings(split: str, *path: str) -> list[str]:
    """The split `test` lacks the phrases that the others have too, and `ALL_TEST` has them."""
    if split != "test":
        return entries(*path, "test" if split == ALL_TEST else split)
    known = {each for other in ("train", "validation") for each in entries(*path, other)}
    return [each for each in entries(*path, split) if each not in known] or entries(*path, split)


def spelled(text: Text) -> str:
    joined = " ".join(word for word, _ in text)
    return joined.replace(" - ", "-").replace(" ' ", "'").replace(" ,", ",").replace(" .", ".")


def reword(mission: Mission, seed: int, split: str, colors: str = "colors") -> str:
    """With every verb, noun, colour, location and link taken from the split's wordings."""
    return spelled(Writer(random.Random(seed), split, 1, colors).mission(mission))


def training_texts(count: int, reworded: float, seed: int) -> Iterator[Text]:
    rng = random.Random(seed)
    for _ in range(count):
        if rng.random() < NO_MISSIONS:
            yield Embellisher(rng, "train", rng.random()).no_mission()
        elif rng.random() < reworded:
            yield Embellisher(rng, "train", rng.uniform(0.3, 1)).mission(draw_mission(rng))
        else:
            yield Writer(rng, "train", 0).mission(draw_mission(rng))


def draw_mission(rng: random.Random) -> Mission:
    """As BossLevel does, and sometimes with more stages."""
    [stages] = rng.choices([1, 2, 3, 4], [38, 58, 3, 1])
    sizes = rng.choices([1, 2, 3], [58, 40, 2], k=stages)
    return [[draw_task(rng) for _ in range(size)] for size in sizes]


def draw_task(rng: random.Random) -> Task:
    def thing(*kinds: str) -> Description:
        kind = None if kinds != ("door",) and rng.random() < 0.04 else rng.choice(kinds)
        location = rng.choice(LOCATIONS) if rng.random() < 0.4 else None
        return Description(kind, rng.choice([None, None, *COLORS]), location)

    verb, items = rng.choice(VERBS), ("ball", "box", "key")
    kinds = {GO: (*items, "door"), OPEN_DOOR: ("door",)}.get(verb, items)
    return Task(verb, thing(*kinds), thing(*items, "door") if verb == PUT else None)


class Writer:
    """`variety` is the chance that a part is not the split's first wording of it."""

    def __init__(
        self, rng: random.Random, split: str, variety: float, colors: str = "colors"
    ) -> None:
        self.rng, self.split, self.variety, self.colors = rng, split, variety, colors

    def mission(self, mission: Mission) -> Text:
        text, *later = map(self.stage, mission)
        for stage in later:
            if len(mission) == 2 and self.rng.random() < 0.5:
                text = self.linked(AFTER, stage, text)
            else:
                text = self.linked(THEN, text, stage)
        return text

    def stage(self, tasks: list[Task]) -> Text:
        text, *others = map(self.clause, tasks)
        for other in others:
            text = self.linked(AND, text, other)
        return text

    def clause(self, task: Task, frame: str = "") -> Text:
        parts = {"a": self.thing(task.thing, task.verb), "near": _plain(self.pick("near"))}
        if task.beside:
            parts["b"] = self.thing(task.beside, ANCHOR)
        if "{key}" in (frame := frame or self.pick("verbs", task.verb)):
            parts["key"] = self.thing(Description("key", task.thing.color, None), None)
        return _filled(frame, parts)

    def thing(self, thing: Description, role: str | None) -> Text:
        *first, noun = self.noun(thing.kind).split()
        before, after = self.modifiers(thing.color)
        place = self.pick("locations", thing.location) if thing.location else ""
        head = [(noun, Label(role, *thing) if role else PLAIN)]
        return _plain(" ".join([before, *first])) + head + _plain(f"{after} {place}")

    def noun(self, kind: str | None) -> str:
        return self.pick("kinds", kind or "anything")

    def modifiers(self, color: str | None) -> tuple[str, str]:
        """What stands before the noun, and after it."""
        article = self.rng.choice(["the", "a"])
        return f"{article} {self.pick(self.colors, color) if color else ''}", ""

    def linked(self, link: str, x: Text, y: Text) -> Text:
        first = next(n for n, (_, label) in enumerate(y) if label.role not in (None, ANCHOR))
        y = [*y[:first], (y[first][0], y[first][1]._replace(link=link)), *y[first + 1 :]]
        parts = {"x": x, "y": y}
        for name, ((verb, label), *rest) in list(parts.items()):
            for ending, form in zip(("ing", "ed"), _forms().get(verb, [verb] * 2), strict=True):
                parts[f"{name}_{ending}"] = [(form, label), *rest]
        return _filled(self.pick("links", link), parts)

    def pick(self, *path: str) -> str:
        options = wordings(self.split, *path)
        return self.rng.choice(options) if self.rng.random() < self.variety else options[0]


class Embellisher(Writer):
    """For training: it adds words that change nothing, and writes texts that are no mission."""

    def mission(self, mission: Mission) -> Text:
        return self.polite(super().mission(mission))

    def stage(self, tasks: list[Task]) -> Text:
        """One verb may serve two things, as in "open the red door and the blue door"."""
        first, *others = tasks
        if [task.verb for task in others] == [first.verb] and not first.beside:
            frame = self.pick("verbs", first.verb)
            if frame.endswith("{a}") and self.rng.random() < 0.6:
                return self.clause(first, frame) + self.clause(others[0], "and {a}")
        return super().stage(tasks)

    def no_mission(self) -> Text:
        rng, task = self.rng, draw_task(self.rng)
        odd = task.thing._replace(**{rng.choice(["kind", "kind", "kind", "color"]): OTHER})
        match rng.choices(list(NO_MISSION_SHARES), list(NO_MISSION_SHARES.values()))[0]:
            case "remark":
                a, b = (rng.choice([draw_task(rng).thing, odd]) for _ in range(2))
                parts = {"a": self.thing(a, None), "b": self.thing(b, None)}
                text = _filled(self.any("remarks"), parts)
                return text[:-1] if text[1:] and text[-1][0] == "?" and rng.random() < 0.5 else text
            case "prohibition":
                clause = self.clause(task._replace(verb=FORBIDDEN), self.pick("verbs", task.verb))
                text = _plain(self.any("prohibitions")) + clause
            case "action":
                frame, thing = self.any("other_actions"), rng.choice([task.thing, odd])
                text = self.clause(Task(OTHER, thing, draw_task(rng).thing), frame)
                if "{a}" not in frame:
                    text[-1] = text[-1][0], Label(OTHER)
            case "thing":
                text = self.clause(task._replace(thing=odd))
            case "description":
                frame = self.pick("verbs", task.verb)
                parts = {"a": self.unsayable(task), "near": _plain(self.pick("near"))}
                parts |= {"b": self.thing(task.beside or odd, ANCHOR), "key": _plain("the key")}
                text = _filled(frame, parts)
            case "misfit":  # Only doors open, and they cannot be carried.
                verb, kind = rng.choice(
                    [(OPEN_DOOR, "box"), (OPEN_DOOR, "ball"), (PICK_UP, "door")]
                )
                text = self.clause(Task(verb, task.thing._replace(kind=kind)))
            case "condition":
                parts = {"a": self.thing(draw_task(rng).thing, OTHER), "x": self.clause(task)}
                text = _filled(self.any("conditions"), parts)
            case _:  # A landmark, which BabyAI's missions do not have.
                verb = rng.choice([GO, PICK_UP])
                frame = rng.choice(entries("verbs", verb, "train")[:4]) + " {near} {b}"
                text = self.clause(Task(verb, task.thing, draw_task(rng).thing), frame)
        if rng.random() < 0.25:
            pair = rng.sample([text, self.clause(draw_task(rng))], 2)
            text = self.linked(rng.choice([AND, THEN]), *pair)
        return self.polite(text)

    def unsayable(self, task: Task) -> Text:
        """A thing that is picked out as BabyAI cannot: by a count, an exclusion or the like."""
        kind, label = task.thing.kind or "object", Label(task.verb, task.thing.kind, OTHER)
        one, other = (self.pick("colors", color) for color in self.rng.sample(COLORS, 2))
        parts = {"c": _plain(one), "other": _plain(other), "n": [(kind, label)]}
        parts["ns"] = [(kind + ("es" if kind == "box" else "s"), label)]
        return _filled(self.any("other_descriptions"), parts)

    def polite(self, text: Text) -> Text:
        opening, closing = self.maybe(0.25, "openings"), self.maybe(0.25, "closings")
        text = _plain(opening) + text + _plain(closing)
        for _ in range(int(len(text) * FILLERS * self.variety + self.rng.random())):
            word = self.rng.choice([self.any("fillers"), UNKNOWN])
            text.insert(self.rng.randint(0, len(text)), (word, PLAIN))
        return text

    def noun(self, kind: str | None) -> str:
        return self.any("other_things") if kind == OTHER else super().noun(kind)

    def modifiers(self, color: str | None) -> tuple[str, str]:
        before = f"{self.any('articles')} {self.maybe(0.12, 'adjectives')}"
        if not color:
            return before, ""
        name = self.any("other_colors") if color == OTHER else self.pick("colors", color)
        if after := self.maybe(0.08, "colors_after"):
            return before, after.format(c=name)
        if self.rng.random() < 0.1:  # As in "mouse-grey".
            return f"{before} {self.rng.choice([self.any('other_things'), UNKNOWN])} - {name}", ""
        if self.rng.random() < 0.05:
            return f"{before} {name} - {UNKNOWN}", ""
        return f"{before} {self.maybe(0.15, 'shades').format(c=name) or name}", ""

    def any(self, name: str) -> str:
        return self.rng.choice(entries(name))

    def maybe(self, chance: float, name: str) -> str:
        return self.any(name) if self.rng.random() < chance else ""


def _plain(words: str) -> Text:
    return [(word, PLAIN) for word in words.split()]


def _filled(frame: str, parts: dict[str, Text]) -> Text:
    text: Text = []
    for word in frame.split():
        text += parts[word[1:-1]] if word[0] == "{" else [(word, PLAIN)]
    return text


@cache
def _forms() -> dict[str, list[str]]:
    return {verb: forms for verb, *forms in map(str.split, entries("inflections"))}
