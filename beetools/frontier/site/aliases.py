"""Finds the several URLs of one product, so that only one of them is visited.

Two URLs that gave the same product show which parameters or folders are idle. URLs that are the same without
those have one *identity*, and the first of them stands for the rest. One counter-example ends that for good.
"""

import re
from collections.abc import Callable, Iterable

from beetools.core.urls import address_of, name_of, origin_of, pairs_of
from beetools.frontier.site.knowledge import Knowledge
from beetools.frontier.site.stand_ins import StandIns
from beetools.shop.urls.locales import locale_folder
from beetools.shop.urls.shapes import is_script, path_shape, segments_of

FOLDERS = "/"  # stands among the names of parameters
_MOST_RULES = 50
_HAS_AN_ID = re.compile(r"[a-zA-Z].*\d|\d.*[a-zA-Z]|\d{4}")


def differences(url: str, other: str) -> list[str]:
    """The names of the parameters in which two URLs differ, and FOLDERS if their paths do."""
    names = {name_of(pair) for pair in set(pairs_of(url)) ^ set(pairs_of(other))}
    return sorted(names | ({FOLDERS} if address_of(url) != address_of(other) else set()))


class Aliases:
    """What is known of a site's aliases. `gives_a_product` tells whether a URL is visited, and gave one."""

    def __init__(self, known: Knowledge, stand_ins: StandIns, gives_a_product: Callable[[str], bool]) -> None:
        self._known, self._stand_ins, self._gives_a_product = known, stand_ins, gives_a_product
        self.has_news = False
        self.was_wrong = False

    def identity(self, url: str, is_product_like: bool) -> str | None:
        """The URL without its idle parts. None if nothing is known of URLs like it."""
        pairs = pairs_of(url)
        names, shape = {name_of(pair) for pair in pairs}, path_shape(url) if self._known.alias_rules else ""
        rules = [
            idle
            for its_shape, kept, idle in self._known.alias_rules
            if its_shape == shape and names.issuperset(kept)
        ]
        last = self._last_segment(url) if is_product_like else None
        if not (rules or last):
            return None
        idle = {name for each in rules for name in each}.difference(self._known.naming)
        kept = sorted(pair for pair in pairs if name_of(pair) not in idle)
        return f"{last or address_of(url)}?{'&'.join(kept)}"

    def _last_segment(self, url: str) -> str | None:
        if not self._known.idle_folders or FOLDERS in self._known.naming or is_script(url):
            return None
        last = segments_of(url)[-1]
        is_enough = self._known.idle_folders == "any" or _HAS_AN_ID.search(last.partition(".")[0])
        return f"{origin_of(url)}{locale_folder(url)}/*/{last}" if is_enough else None

    def firsts(self, identities: Iterable[str]) -> dict[str, str]:
        """The URL that stands for each of these identities, or for each of these URLs that was an alias."""
        return {identity: row.url for identity, row in self._stand_ins.get("first", identities).items()}

    def claim(self, identity: str, url: str) -> None:
        self._stand_ins.put("first", identity, url)

    def note_product(self, url: str, final_url: str, key: str, canonical: str) -> tuple[str, str | None]:
        """Gives the URL at which the product is visited from now on, and the one before; None if it is new.

        A redirect teaches nothing of parameters: a category of one product may lead straight to it.
        """
        row = self._stand_ins.get("product", [key]).get(key)
        home, its_final_url, its_canonical = (row.url, row.final_url, row.canonical) if row else (None,) * 3
        if set(pairs_of(canonical)) <= set(pairs_of(final_url)):
            self._learn(final_url, canonical)
        # A shop may sell one thing under two ids, which its canonical links then tell apart.
        if home and (canonical == final_url or canonical == (its_canonical or its_final_url or home)):
            self._learn(final_url, its_final_url or home)
        former_home = home
        if home is None or self.identity(home, True) != self.identity(url, True):
            self.note_other_content(url, home)
        if home is None or (home != url and (url == its_canonical or not self._gives_a_product(home))):
            home = url
            self._stand_ins.put("product", key, url, final_url, canonical)
        identity = self.identity(url, True) or url
        if identity != url or home != self.firsts([identity]).get(identity, url):
            self.claim(identity, home)
        return home, former_home

    def note_other_content(self, url: str, home: str | None = None) -> None:
        """Notes that a page gave no product, or that of `home`.

        If it passed for another's alias, that was wrong.
        """
        identity = self.identity(url, True) or url
        first = self.firsts([identity]).get(identity, url)
        if first not in (url, home) and self._gives_a_product(first):
            names = differences(url, first)
            likeliest = [
                name for name in names if any(name in kept for _, kept, _ in self._known.alias_rules)
            ]
            self._known.naming = sorted({*self._known.naming, *(likeliest or names)})
            self.was_wrong = True
            self.has_news = True

    def _learn(self, url: str, other: str) -> None:
        if origin_of(url) != origin_of(other):
            return
        if address_of(url) != address_of(other):
            self._learn_folders(segments_of(url), segments_of(other), is_script(url))
        if segments_of(url)[-1:] != segments_of(other)[-1:] or pairs_of(url) == pairs_of(other):
            return
        idle = [name for name in differences(url, other) if name != FOLDERS]
        kept = sorted({name_of(pair) for pair in pairs_of(url)}.difference(idle))
        shape = path_shape(url)
        is_known = any(
            s == shape and {*k} <= {*kept} and {*i} >= {*idle} for s, k, i in self._known.alias_rules
        )
        if not is_known and (kept or not is_script(url)) and len(self._known.alias_rules) < _MOST_RULES:
            self._known.alias_rules.append((shape, kept, idle))
            self.has_news = True

    def _learn_folders(self, ours: list[str], theirs: list[str], is_a_script: bool) -> None:
        """Learns that folders are idle.

        A name that works with no category before it is unique in the shop.
        """
        if is_a_script or ours == theirs or ours[-1:] != theirs[-1:]:
            return
        short, long = sorted((ours, theirs), key=len)
        learnt = "any" if long[-len(short) :] == short else self._known.idle_folders or "id"
        if learnt != self._known.idle_folders:
            self._known.idle_folders = learnt
            self.has_news = True
