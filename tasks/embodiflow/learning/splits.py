"""Training, validation or test, decided by a hash so that the answer holds as data grows."""

from embodiflow.learning.job import stable_hash

SPLITS = ("train", "validation", "test")


def split_of(key: object, validation: float, test: float) -> str:
    place = stable_hash(key) / 2**63
    return "test" if place < test else "validation" if place < test + validation else "train"
