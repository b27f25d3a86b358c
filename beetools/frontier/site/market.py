"""Keeps a crawl in the language and the currency that its seeds gave it."""

from beetools.core.records import Record, page_url
from beetools.core.urls import name_of, origin_of, pairs_of, with_pairs
from beetools.frontier.site.knowledge import Knowledge
from beetools.shop.urls.locales import locale_folder


class Market:
    """A site's own market, from the `signs` that bee-seek reads on its pages."""

    def __init__(self, known: Knowledge) -> None:
        self._known = known
        self.has_news = False

    @property
    def langs(self) -> list[str]:
        return self._known.langs

    def learn(self, page: Record, is_sample: bool) -> None:
        signs, before = page["signs"], self._state()
        if not page.get("hop"):
            self._learn_from_seed(page, signs)
        for folder in signs.get("folders", ()):
            if self.owns_folder(folder) is None:
                self._known.folders[folder] = False
        for name, value in signs.get("params", {}).items():
            self._known.switches.setdefault(name, None if is_sample else value)
        if self._state() != before:
            self.has_news = True

    def _learn_from_seed(self, page: Record, signs: Record) -> None:
        if (
            not self._known.seed_folders
        ):  # the pages before it may be from any market, as in a crawl that once strayed
            self._known.switches, self._known.folders = {}, {}
        self._known.langs = sorted({*self.langs, signs.get("lang", "")} - {""})
        self._known.seed_folders = sorted({*self._known.seed_folders, signs.get("folder", "")})
        for name, value in signs.get("params", {}).items():
            if f"{name}={value}" in pairs_of(page["url"]):
                self._known.switches[name] = self._known.typed[name] = value

    def translations_of(self, url: str) -> list[str]:
        """What the URL would be in the seeds' folders."""
        origin = origin_of(url)
        return [
            origin + home + url[len(origin + locale_folder(url)) :]
            for home in self._known.seed_folders
            if home
        ]

    def judge_folder(self, scout: Record, is_translation: bool) -> None:
        """Tells a folder's market by one of its pages: /it/ may be Italian, or sell computers."""
        signs = scout.get("signs") or {}
        in_folder = signs.get("folder")
        is_foreign = (in_folder not in self._known.seed_folders if in_folder else is_translation) or (
            self.langs and signs.get("lang", self.langs[0]) not in self.langs
        )
        self._known.folders[locale_folder(scout["url"])] = not is_foreign
        self.has_news = True

    def adopt(self, folder: str) -> None:
        self._known.seed_folders = sorted({*self._known.seed_folders, folder} - {""})
        self._known.folders[folder] = True
        self._known.langs, self._known.adopted = [], folder
        self.has_news = True

    def add_switch(self, name: str) -> None:
        self._known.switches.setdefault(name, None)
        self.has_news = True

    def owns_folder(self, folder: str) -> bool | None:
        """Is the folder this market's?

        None until a page from it was seen. "" stands for the URLs in no folder.
        """
        if any(home and f"{folder}/".startswith(f"{home}/") for home in self._known.seed_folders):
            return True
        if self._known.seed_folders and "" not in self._known.seed_folders:
            return False if folder else self._known.folders.get("")
        if not folder or folder[1:].lower() in self.langs:
            return True
        return (
            False
            if self._known.folders.get(folder.rpartition("/")[0]) is False
            else self._known.folders.get(folder)
        )

    def in_market(self, url: str) -> str:
        """The URL with our value for each switch.

        A typed one goes on every URL, as a later run has no cookie.
        """
        if not self._known.typed and not (self._known.switches and "?" in url):
            return url
        pairs = []
        for pair in pairs_of(url):
            if (name := name_of(pair)) not in self._known.switches:
                pairs.append(pair)
            elif self._known.switches[name] is not None:
                pairs.append(f"{name}={self._known.switches[name]}")
        pairs += [pair for pair in map("=".join, self._known.typed.items()) if pair not in pairs]
        return url if pairs == pairs_of(url) else with_pairs(url, pairs)

    def drift(self, page: Record, pass_number: int) -> str | None:
        """How a product's page differs from the first of this pass, if the shop has switched by itself."""
        now = {"currency": page["products"][0].get("currency"), "language": page["signs"].get("lang")}
        first = self._known.first_product
        if first.get("pass") != pass_number:
            first = {"pass": pass_number} | ({"language": self.langs[0]} if len(self.langs) == 1 else {})
        known = self._known.first_product = {name: value for name, value in now.items() if value} | first
        for name, value in now.items():
            if value and value != known[name] and not (name == "language" and value in self.langs):
                return f"the shop changed its {name} from {known[name]} to {value} at {page_url(page)}"
        return None

    def _state(self) -> str:
        known = self._known
        return repr((known.langs, known.seed_folders, known.folders, known.switches, known.typed))
