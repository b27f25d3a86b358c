"""A measured figure beside its target."""

from dataclasses import dataclass


@dataclass
class Figure:
    what: str
    value: float
    unit: str
    detail: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def is_missed(self):
        is_too_low = self.at_least is not None and self.value < self.at_least
        return is_too_low or (self.at_most is not None and self.value > self.at_most)

    def __str__(self):
        bounds = {">=": self.at_least, "<=": self.at_most}
        target = " ".join(f"{sign} {bound:g}" for sign, bound in bounds.items() if bound is not None)
        verdict = "MISSED" if self.is_missed else "met" if target else ""
        value = f"{self.value:.{0 if self.value >= 100 else 2}f}"
        return f"  {self.what:<52}{value:>7} {self.unit:<8}{target:<9}{verdict:<7}{self.detail}".rstrip()


def expect(condition, complaint):
    """A figure from a run that did other work than it should means nothing."""
    if not condition:
        raise SystemExit(f"the run is void: {complaint}")
