"""From wordings to sentences: choices made, verbs inflected, and the slips of quick typing."""

import random
import re
from collections.abc import Mapping
from functools import cache
from string import ascii_lowercase

IRREGULAR = {
    "bring": "brought", "catch": "caught", "draw": "drew", "drink": "drank", "eat": "ate",
    "find": "found", "get": "got", "give": "gave", "go": "went", "hang": "hung", "hold": "held",
    "keep": "kept", "lay": "laid", "leave": "left", "run": "ran", "sit": "sat", "slide": "slid",
    "stick": "stuck", "take": "took", "throw": "threw", "wear": "wore",
    **{verb: verb for verb in ("cut", "put", "read", "set", "shut")},
}  # fmt: skip

# Slips that make another word, which no check of spelling finds.
MISTAKEN = {
    "off": "of", "from": "form", "to": "too", "then": "than", "the": "he", "and": "an",
    "close": "lose", "put": "out", "turn": "tun", "it": "is", "don't": "don", "open": "pen",
}  # fmt: skip


def expand(wording: str, phrases: Mapping[str, str], rng: random.Random) -> str:
    """One of the texts that a wording stands for."""

    def choose(choices: _Choices) -> str:
        parts = rng.choice(choices)
        text = "".join(part if isinstance(part, str) else choose(part) for part in parts)
        return re.sub(r"<(\w+)>", lambda name: expand(phrases[name[1]], phrases, rng), text)

    return choose(_parse(wording))


_Choices = list[list["str | _Choices"]]


@cache
def _parse(wording: str) -> _Choices:
    groups: list[_Choices] = [[[]]]
    for token in re.split(r"([(|)])", wording.rstrip("\n").replace("\n", "|")):
        if token == "(":
            groups.append([[]])
        elif token == "|":
            groups[-1].append([])
        else:
            part = groups.pop() if token == ")" else token
            groups[-1][-1].append(part)
    [whole] = groups
    return whole


def inflected(order: str, ending: str) -> str:
    """`open the door` with `ing` or `ed` on its verb."""
    verb, _, rest = order.strip().partition(" ")
    if ending == "ed" and verb in IRREGULAR:
        return f"{IRREGULAR[verb]} {rest}"
    doubled = re.fullmatch(r"[^aeiou]+[aeiou][^aeiouwxy]", verb)
    stem = verb + verb[-1] if doubled else verb.removesuffix("e")
    return f"{stem}{ending} {rest}".replace("rryed", "rried")


def typed(text: str, rng: random.Random, typos: bool) -> str:
    """As someone might type or dictate it: any capitals and punctuation, and at times a typo."""
    text = re.sub(r" +([,.?;'])", r"\1", text)
    if rng.random() < 0.25:
        text = re.sub(r"(?<=[^s\W]) is (?=\w)", "'s ", text, count=1)
    words = text.split()
    long = [index for index, word in enumerate(words) if len(word) > 2 and word.isalpha()]
    if typos and long and rng.random() < 0.15:
        for index in set(rng.choices(long, [len(words[i]) for i in long], k=rng.randint(1, 2))):
            words[index] = _mistyped(words[index], rng)
    if typos and len(words) > 1 and rng.random() < 0.02:  # A space that comes too early.
        words[:2] = words[0][:-1], words[0][-1] + words[1]
    if typos and rng.random() < 0.07:
        words = [MISTAKEN.get(word, word) if rng.random() < 0.6 else word for word in words]
    text, style = " ".join(words), rng.random()
    if style < 0.3:
        return re.sub(r"[,.?;]", "", text.lower()) or text
    if style < 0.31:
        return text.upper()
    if text[-1].isalnum() and rng.random() < 0.55:
        asks = re.match(r"(?i)(can|could|would|will|do you|is|how|why|wh\w+) ", text)
        text += "?" if asks else rng.choice("......!")
    return text[0].upper() + text[1:] if style < 0.75 else text


def noise(rng: random.Random) -> str:
    return "".join(rng.choices(ascii_lowercase, k=rng.randint(3, 8)))


def made_up(rng: random.Random) -> str:
    """A name that no list has, which a model can only copy."""
    sounds = (rng.choice("bcdfghklmnprstvwz") + rng.choice("aeiou") for _ in range(2))
    return "".join(sounds) + rng.choice(["", "r", "n", "t", "ler", "x", "sh"])


def _mistyped(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    before, letter, following, after = word[:at], word[at], word[at + 1], word[at + 2 :]
    slips = [following + letter, following, letter * 2 + following, letter]
    wrong = rng.choice("aeiou" if letter in "aeiou" else ascii_lowercase) + following
    return before + rng.choice([*slips, *slips[:2], wrong]) + after
