"""Keeps a crawl in the language and the currency that its seeds gave it."""

from beetools.core.records import Record, page_url
from beetools.core.urls import name_of, origin_of, pairs_of, with_pairs
from beetools.frontier.site.facts import SiteFacts
from beetools.shop.urls.locales import locale_folder


class Market:
    """A site's own market, from the `signs` that bee-seek reads on its pages."""

    def __init__(self, facts: SiteFacts) -> None:
        self._facts = facts
        saved = facts.get("market", {})
        self.langs: list[str] = saved.get("langs", [])
        self._homes: list[str] = saved.get("homes", [])  # the seeds' folders; "" for a seed with none
        self._folders: dict[str, bool] = saved.get("folders", {})  # whether each belongs to this market
        self._params: dict[str, str | None] = saved.get("params", {})  # the switches, with our values
        self._typed: dict[str, str] = saved.get("typed", {})  # those that a seed's URL sets
        self.has_news = False

    def learn(self, page: Record) -> None:
        signs, before = page["signs"], repr(self._state())
        if not page.get("hop"):
            self._learn_from_seed(page, signs)
        for folder in signs.get("folders", ()):
            if self.owns_folder(folder) is None:
                self._folders[folder] = False
        for name, value in signs.get("params", {}).items():
            self._params.setdefault(name, None if page.get("trial") else value)
        if repr(self._state()) != before:
            self._save()

    def _learn_from_seed(self, page: Record, signs: Record) -> None:
        if not self._homes:  # the pages before it may be from any market, as in a crawl that once strayed
            self._params, self._folders = {}, {}
        self.langs = sorted({*self.langs, signs.get("lang", "")} - {""})
        self._homes = sorted({*self._homes, signs.get("folder", "")})
        for name, value in signs.get("params", {}).items():
            if f"{name}={value}" in pairs_of(page["url"]):
                self._params[name] = self._typed[name] = value

    def translations_of(self, url: str) -> list[str]:
        """What the URL would be in the seeds' folders."""
        origin = origin_of(url)
        return [origin + home + url[len(origin + locale_folder(url)) :] for home in self._homes if home]

    def judge_folder(self, scout: Record, is_translation: bool) -> None:
        """By one page from it: /it/ may be the Italian shop, or the computer department."""
        signs = scout.get("signs") or {}
        in_folder = signs.get("folder")
        is_foreign = (in_folder not in self._homes if in_folder else is_translation) or (
            self.langs and signs.get("lang", self.langs[0]) not in self.langs
        )
        self._folders[locale_folder(scout["url"])] = not is_foreign
        self._save()

    def adopt(self, folder: str) -> None:
        self._homes = sorted({*self._homes, folder} - {""})
        self._folders[folder] = True
        self.langs = []
        self._save()

    def add_switch(self, name: str) -> None:
        self._params.setdefault(name, None)
        self._save()

    def owns_folder(self, folder: str) -> bool | None:
        """None until a page from it has been seen. The empty one stands for the URLs in no such folder."""
        if any(home and f"{folder}/".startswith(f"{home}/") for home in self._homes):
            return True
        if self._homes and "" not in self._homes:
            return False if folder else self._folders.get("")
        if not folder or folder[1:].lower() in self.langs:
            return True
        return False if self._folders.get(folder.rpartition("/")[0]) is False else self._folders.get(folder)

    def in_market(self, url: str) -> str:
        """With our value for each switch. A typed one goes on every URL, as a later run has no cookie."""
        if not self._typed and not (self._params and "?" in url):
            return url
        pairs = []
        for pair in pairs_of(url):
            if (name := name_of(pair)) not in self._params:
                pairs.append(pair)
            elif self._params[name] is not None:
                pairs.append(f"{name}={self._params[name]}")
        pairs += [pair for pair in map("=".join, self._typed.items()) if pair not in pairs]
        return url if pairs == pairs_of(url) else with_pairs(url, pairs)

    def drift(self, page: Record, pass_number: int) -> str | None:
        """How a product's page differs from the first of this pass, if the shop has switched by itself."""
        now = {"currency": page["products"][0].get("currency"), "language": page["signs"].get("lang")}
        first = self._facts.get("first in pass", {})
        if first.get("pass") != pass_number:
            first = {"pass": pass_number} | ({"language": self.langs[0]} if len(self.langs) == 1 else {})
        if (known := {name: value for name, value in now.items() if value} | first) != self._facts.get(
            "first in pass"
        ):
            self._facts.put("first in pass", known)
        for name, value in now.items():
            if value and value != known[name] and not (name == "language" and value in self.langs):
                return f"the shop changed its {name} from {known[name]} to {value} at {page_url(page)}"
        return None

    def _state(self) -> Record:
        folders = {"homes": self._homes, "folders": self._folders}
        return {"langs": self.langs, **folders, "params": self._params, "typed": self._typed}

    def _save(self) -> None:
        self._facts.put("market", self._state())
        self.has_news = True
