"""The gate's section of params.yaml."""

from dataclasses import asdict, dataclass

from embodiflow.learning.config import Section, bounded


@dataclass(frozen=True)
class Thresholds(Section):
    floor: float = bounded(ge=0, le=100)
    margin: float = bounded(ge=0, le=100)


UNLISTED = Thresholds(floor=0, margin=5)


@dataclass(frozen=True)
class Rules:
    """What the gate asks of one model's challengers."""

    floor: float
    margin: float
    confidence: float
    approval: bool
    min_examples: int = 0

    def strictest(self, other: "Rules") -> "Rules":
        return Rules(
            max(self.floor, other.floor),
            min(self.margin, other.margin),
            max(self.confidence, other.confidence),
            self.approval or other.approval,
            max(self.min_examples, other.min_examples),
        )

    def changes_to(self, other: "Rules") -> str:
        pairs = zip(asdict(self).items(), asdict(other).values(), strict=True)
        changed = (
            f"{key} {_shown(old)} to {_shown(new)}" for (key, old), new in pairs if old != new
        )
        return ", ".join(changed)


def _shown(value: float) -> str:
    return str(value).lower() if isinstance(value, bool) else f"{value:g}"


@dataclass(frozen=True)
class GateConfig(Section):
    confidence: float = bounded(gt=0, lt=1)
    approval: bool = bounded()
    min_examples: int = bounded(ge=0)
    models: dict[str, Thresholds] = bounded()

    def rules(self, name: str) -> Rules:
        own = self.models.get(name, UNLISTED)
        floor, margin = float(own.floor), float(own.margin)
        return Rules(floor, margin, self.confidence, self.approval, self.min_examples)
