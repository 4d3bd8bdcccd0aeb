"""The objects of one practice command: what the scene calls them, and what the speaker does."""

import random
from dataclasses import dataclass

from embodiflow.goals.data.practice.phrasing import expand, made_up
from embodiflow.goals.data.practice.thesaurus import other_names
from embodiflow.goals.data.practice.things import ADJECTIVES, EVERYTHING, KINDS, QUALIFIERS, Thing
from embodiflow.goals.data.practice.wordings import PHRASES
from embodiflow.goals.schema import ACTOR, MAX_OBJECTS

OPEN_KINDS = ("item", "surface", "container", "openable", "device", "gadget", "place", "thing")
ARTICLES = {"the": 68, "a": 11, "": 9, "my": 6, "that": 3, "this": 1, "our": 1, "some": 1}
SYNONYMS = {name: synonyms for name, (synonyms, _) in other_names().items()}
PACKS = "pack|packet|bottle|roll|box|can|bag|jar|tube|container"
# As in "the oven door".
PARTS = {"openable": "door|lid", "surface": "top|surface|edge", "item": PACKS, "device": "unit"}


@dataclass(frozen=True)
class Mention:
    """An object in a sentence. Wordings use its phrase, its pronoun or its bare name."""

    name: str  # In the scene.
    bare: str
    phrase: str
    thing: Thing

    @property
    def it(self) -> str:
        return "them" if self.bare.endswith("s") and not self.bare.endswith("ss") else "it"

    def __str__(self) -> str:
        return self.phrase


class Scene:
    """It grows as objects are mentioned. Where it is not `listed`, they are named as spoken."""

    def __init__(self, rng: random.Random, listed: bool) -> None:
        self.rng, self.listed = rng, listed
        self._objects: set[str] = set()
        self._mentions: list[Mention] = []

    def mention(self, kind: str, described: bool = True) -> Mention:
        rng = self.rng
        thing = rng.choice(KINDS[kind])
        if kind in OPEN_KINDS and rng.random() < 0.1:
            other = rng.choice(rng.choice(EVERYTHING)).split("_")[-1]
            thing = (rng.choice([made_up(rng), f"{other}_{thing[0].split('_')[-1]}"]),)
        elif kind in ("surface", "container") and self._mentions and rng.random() < 0.05:
            # As a cake goes on the cake stand.
            sort = rng.choice(["stand", "rack", "holder"] if kind == "surface" else ["box", "case"])
            thing = (f"{self._mentions[-1].thing[0]}_{sort}",)
        if any(set(thing) & set(mention.thing) for mention in self._mentions):
            return self.mention("thing" if rng.random() < 0.02 else kind, described)
        said = rng.choice([thing[0], rng.choice(thing)])
        name, said = self._named(thing, said) if self.listed else (said, said)
        bare = said.replace("_", " ")
        return self._keep(Mention(name, bare, self._phrase(bare, kind, described), thing))

    def implied(self, kind: str) -> Mention:
        """An object that goes without saying, as the lamp does in "it's dark in here".

        The prompt will not list it, so the goal has its usual name, whatever the scene calls it.
        """
        thing = self.rng.choice(KINDS[kind][:2])
        self._keep(Mention(self.rng.choice(thing), "", "", thing))
        return Mention(thing[0], "", "", thing)

    def aside(self, kind: str) -> Mention:
        """An object that is only talked about, so the scene may well lack it."""
        mention = self.mention(kind)
        if self.rng.random() < 0.45:
            self._objects.discard(mention.name)
        return mention

    def remove(self, mention: Mention) -> None:
        """Leave nothing that could be meant by it, but often other things of its sort."""
        self._objects -= {mention.name, *mention.thing, mention.bare.split()[-1]}
        word, sort = mention.bare.split()[0], self.rng.choice(self.rng.choice(EVERYTHING))
        if self.rng.random() < 0.5:  # There may be a tape measure, and no tape.
            self._objects.add(f"{word}_{sort.split('_')[-1]}")
        if mention.thing in EVERYTHING:
            at = EVERYTHING.index(mention.thing)
            self._add(EVERYTHING[max(0, at - 3) : at + 4 : self.rng.randint(1, 2)])

    def objects(self) -> tuple[str, ...]:
        """With clutter: mostly a room's worth, and at times a whole house's."""
        if not self.listed:
            return ()
        rng = self.rng
        [most] = rng.choices([6, 20, 50, MAX_OBJECTS - 40], [1, 5, 3, 1])
        count = rng.randint(most // 3, most)
        self._add(rng.choices(KINDS["place"], k=count // 3))
        self._add(rng.choices(EVERYTHING, k=count - count // 3))
        return tuple(self._objects | {ACTOR})

    def _keep(self, mention: Mention) -> Mention:
        self._mentions.append(mention)
        self._objects.add(mention.name)
        return mention

    def _add(self, things: list[Thing]) -> None:
        """Nothing is added that would fit a mention as well as its own object does."""
        loose = [m for m in self._mentions if m.bare.replace(" ", "_") not in self._objects]
        taken = {name.split("_")[-1] for mention in loose for name in mention.thing}
        for thing in things:
            if taken.isdisjoint(name.split("_")[-1] for name in thing):
                self._objects.add(self.rng.choice([thing[0], self.rng.choice(thing)]))

    def _named(self, thing: Thing, said: str) -> tuple[str, str]:
        """The scene's name for it and the speaker's, which often differ."""
        rng = self.rng
        first, second = rng.sample(QUALIFIERS, 2)
        name, form = rng.choice(thing) if rng.random() < 0.45 else said, rng.random()
        if form < 0.06:  # One of two of a kind.
            self._objects.add(f"{second}_{name}")
            return f"{first}_{name}", f"{first}_{said}"
        if form < 0.1:
            return f"{first}_{name}", said
        if form < 0.14:
            return name, f"{first}_{said}"
        if form < 0.17:
            return rng.choice([f"{name}_{rng.randint(1, 3)}", name.replace("_", "")]), said
        if form < 0.19 and thing in KINDS["food"] + KINDS["clothing"]:
            return f"{'food' if thing in KINDS['food'] else 'clothes'}_{name}", said
        if form < 0.22 and not said.endswith("s"):
            return name, said + "s"
        if form < 0.4 and "_" in name and "_of_" not in name:
            if form < 0.26:  # Another fits as well, which makes the goal a guess but not absent.
                self._objects.add(f"{second}_{name.split('_')[-1]}")
            return name, name.split("_")[-1]
        if form > 0.9 and (others := SYNONYMS.get(name)):
            return name, rng.choice(others)
        if form < 0.55 and name == said:  # As a toilet is beside the toilet paper.
            self._objects.update(word for word in name.split("_") if len(word) > 3)
        return name, said

    def _phrase(self, bare: str, kind: str, described: bool) -> str:
        rng = self.rng
        [article] = rng.choices(list(ARTICLES), list(ARTICLES.values()))
        words = [article, *rng.sample(ADJECTIVES, rng.choices([0, 1, 2], [84, 14, 2])[0]), bare]
        if kind in PARTS and self.listed and rng.random() < 0.04:
            words.append(expand(PARTS[kind], {}, rng))
        if kind in ("item", "food", "drink") and rng.random() < 0.04:
            words.insert(1, expand(f"(piece|slice|pair|bunch|set|bit|{PACKS}) of", {}, rng))
        if described and kind != "room" and rng.random() < 0.13:
            words.append(self._landmark(kind))
        return " ".join(words)

    def _landmark(self, kind: str) -> str:
        link = "(|||that is|that's|which is|you see|sitting) "
        ways = {
            "place": f"{link}<near> {{}}",
            "thing": f"{link}<near> {{}}|with {{}} (on|in|next to) it",
            "room": f"{link}in {{}}|of {{}}",
            "surface": f"{link}on {{}}" if kind in ("item", "device") else "<near> {}",
        }
        where, wording = self.rng.choice(list(ways.items()))
        if self.rng.random() < 0.15:
            return expand("over there|(on|to) (the|your) (left|right)|in the corner", {}, self.rng)
        landmark = self.mention(where, described=False)
        if self.rng.random() < 0.2:  # A landmark need not be in the list.
            self._objects.discard(landmark.name)
        return expand(wording, PHRASES, self.rng).format(landmark)
