"""Finds the several URLs of one product, so that only one of them is visited.

Two URLs that gave the same product show which parameters or folders are idle. URLs that are the same without
those have one *identity*, and the first of them stands for the rest. One counter-example ends that for good.
"""

import re
from collections.abc import Callable, Iterable

from beetools.core.urls import address_of, name_of, origin_of, pairs_of
from beetools.frontier.site.facts import SiteFacts, name_for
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

    def __init__(self, facts: SiteFacts, gives_a_product: Callable[[str], bool]) -> None:
        self._facts, self._gives_a_product = facts, gives_a_product
        saved = facts.get("aliases", {})
        # A path's shape, the parameters that name the product there, and those that are idle beside them.
        self._rules: list[tuple[str, list[str], list[str]]] = saved.get("rules", [])
        # Folders are idle before "any" last segment, or only before one with an "id".
        self._folders: str | None = saved.get("folders")
        self._naming: list[str] = saved.get("naming", [])  # what has proved to tell products apart after all
        self.has_news = False
        self.was_wrong = False

    def identity(self, url: str, is_product_like: bool) -> str | None:
        """None if nothing is known of URLs like it."""
        pairs = pairs_of(url)
        names, shape = {name_of(pair) for pair in pairs}, path_shape(url) if self._rules else ""
        rules = [
            idle for its_shape, kept, idle in self._rules if its_shape == shape and names.issuperset(kept)
        ]
        last = self._last_segment(url) if is_product_like else None
        if not (rules or last):
            return None
        idle = {name for each in rules for name in each}.difference(self._naming)
        kept = sorted(pair for pair in pairs if name_of(pair) not in idle)
        return f"{last or address_of(url)}?{'&'.join(kept)}"

    def _last_segment(self, url: str) -> str | None:
        if not self._folders or FOLDERS in self._naming or is_script(url):
            return None
        last = segments_of(url)[-1]
        is_enough = self._folders == "any" or _HAS_AN_ID.search(last.partition(".")[0])
        return f"{origin_of(url)}{locale_folder(url)}/*/{last}" if is_enough else None

    def firsts(self, identities: Iterable[str]) -> dict[str, str]:
        """The URL that stands for each of these identities, or for each of these URLs that was an alias."""
        names = {identity: name_for("first", identity) for identity in identities}
        self._facts.load(names.values())
        return {identity: url for identity, name in names.items() if (url := self._facts.get(name))}

    def claim(self, identity: str, url: str) -> None:
        if self._facts.get(name := name_for("first", identity)) != url:
            self._facts.put(name, url)

    def note_product(self, url: str, final_url: str, key: str, canonical: str) -> tuple[str, str | None]:
        """Gives the URL at which the product is visited from now on, and the one before; None if it is new.

        A redirect teaches nothing of parameters: a category of one product may lead straight to it.
        """
        name = name_for("product", key)
        home, its_final_url, its_canonical = self._facts.get(name, [None] * 3)
        if set(pairs_of(canonical)) <= set(pairs_of(final_url)):
            self._learn(final_url, canonical)
        # A shop may sell one thing under two ids, which its canonical links then tell apart.
        if home and (canonical == final_url or canonical == (its_canonical or its_final_url or home)):
            self._learn(final_url, its_final_url or home)
        former_home, is_new = home, home is None
        if is_new or self.identity(home, True) != self.identity(url, True):
            self.note_other_content(url, home)
        if home != url and (is_new or url == its_canonical or not self._gives_a_product(home)):
            home = url
            self._facts.put(name, [url, *(None if each == url else each for each in (final_url, canonical))])
        identity = self.identity(url, True) or url
        if identity != url or home != self.firsts([identity]).get(identity, url):
            self.claim(identity, home)
        return home, former_home

    def note_other_content(self, url: str, home: str | None = None) -> None:
        """The page gave no product, or that of `home`. If it passed for another's alias, that was wrong."""
        identity = self.identity(url, True) or url
        first = self.firsts([identity]).get(identity, url)
        if first not in (url, home) and self._gives_a_product(first):
            names = differences(url, first)
            likeliest = [name for name in names if any(name in kept for _, kept, _ in self._rules)]
            self._naming = sorted({*self._naming, *(likeliest or names)})
            self.was_wrong = True
            self._save()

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
        is_known = any(s == shape and {*k} <= {*kept} and {*i} >= {*idle} for s, k, i in self._rules)
        if not is_known and (kept or not is_script(url)) and len(self._rules) < _MOST_RULES:
            self._rules.append((shape, kept, idle))
            self._save()

    def _learn_folders(self, ours: list[str], theirs: list[str], is_a_script: bool) -> None:
        """A name that also works with no category before it is the only one of its kind in the shop."""
        if is_a_script or ours == theirs or ours[-1:] != theirs[-1:]:
            return
        short, long = sorted((ours, theirs), key=len)
        learnt = "any" if long[-len(short) :] == short else self._folders or "id"
        if learnt != self._folders:
            self._folders = learnt
            self._save()

    def _save(self) -> None:
        self._facts.put("aliases", {"rules": self._rules, "folders": self._folders, "naming": self._naming})
        self.has_news = True
