"""How many visits each kind of URL gets. It earns more by giving a new product, or a new link to one."""

from dataclasses import asdict, dataclass, field
from zlib import crc32

from beetools.frontier.site.facts import SiteFacts, name_for
from beetools.frontier.site.held import ALIAS, PAGE, SATELLITE, VIEW, class_of

_FIRST_PAGES = 30  # of a kind that nothing speaks against, queued as they are found
_REWARD = 100
# What a page that gave nothing new gets back of its cost, if it lists products or leads somewhere new.
_REFUND_OF_A_LISTING, _REFUND_OF_A_HUB = 0.85, 1
_PRODUCTS_OF_A_LISTING = 3
_SPENT_REWARD = 90  # of a find in an earlier pass, which may have been luck
# What a pass may spend on trials of a kind, the first time and later, and what one costs.
_FIRST_TRIALS, _LATER_TRIALS = 30, 10
_COSTS = {VIEW: 10, SATELLITE: 3, ALIAS: 6, PAGE: 1.5}
_MOST_VALUES = 1000  # that are remembered as tried
_COST_OF_A_NEW_VALUE = 1  # each brand may show other products, but each order shows the same


@dataclass
class Budget:
    """What one kind of URL has cost and given."""

    finds: int = 0  # pages that gave something new
    has_products: bool = False
    queued: float = 0
    first_pass: int = 0  # this and the rest are of its trials
    latest_pass: int = 0
    spent: float = 0
    tried: list[str] = field(default_factory=list)
    found_in: int = 0  # the latest pass in which one gave something new

    @property
    def room(self) -> float:
        """How many more of its links may be queued without a trial."""
        return float("inf") if self.has_products else _FIRST_PAGES + _REWARD * self.finds - self.queued

    def sample(self, kind: str, held: list[tuple[str, str]], pass_number: int) -> list[str]:
        """Pays for trials among the held URLs and their values. Each pass picks others."""
        if self.latest_pass != pass_number:
            self.first_pass = self.first_pass or pass_number
            self.latest_pass, self.spent, self.tried = pass_number, _SPENT_REWARD * self.finds, []
        allowed = (_FIRST_TRIALS if self.first_pass == pass_number else _LATER_TRIALS) + _REWARD * self.finds
        held = sorted(held, key=lambda each: crc32(f"{each[0]} {pass_number}".encode()))
        tried, chosen = set(self.tried), {}
        for url, value in held:
            if value and value not in tried and self.spent + _COST_OF_A_NEW_VALUE <= allowed:
                self.spent += _COST_OF_A_NEW_VALUE
                tried.add(value)
                chosen[url] = value
        cost = _COSTS[class_of(kind)]
        more = [url for url, _ in held if url not in chosen][: int(max(allowed - self.spent, 0) // cost)]
        self.spent += cost * len(more)
        self.tried = sorted(tried)[:_MOST_VALUES]
        return [*chosen, *more]


class Budgets:
    """The budgets of one site. Changes are handed to its facts by `save`."""

    def __init__(self, facts: SiteFacts) -> None:
        self._facts = facts
        self._loaded: dict[str, Budget] = {}
        self.grown: set[str] = set()  # the kinds that have earned something

    def of(self, kind: str) -> Budget:
        if kind not in self._loaded:
            self._loaded[kind] = Budget(**self._facts.get(name_for("budget", kind), {}))
        return self._loaded[kind]

    def reward(self, kind: str, is_trial: bool) -> None:
        budget = self.of(kind)
        budget.finds += 1
        budget.found_in = budget.latest_pass if is_trial else budget.found_in
        self.grown.add(kind)

    def refund(self, kind: str, products: int, leads_on: bool) -> None:
        if self.of(kind).queued >= 1 and (leads_on or products >= _PRODUCTS_OF_A_LISTING):
            self.of(kind).queued -= (
                _REFUND_OF_A_LISTING if products >= _PRODUCTS_OF_A_LISTING else _REFUND_OF_A_HUB
            )
            self.grown.add(kind)

    def save(self) -> None:
        for kind, budget in self._loaded.items():
            name = name_for("budget", kind)
            if budget != Budget(**self._facts.get(name, {})):
                self._facts.put(name, asdict(budget))
