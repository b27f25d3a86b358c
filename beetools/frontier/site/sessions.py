"""Finds session ids: parameters that change from visit to visit while the page stays the same."""

from zlib import crc32

from beetools.core.records import Record
from beetools.core.urls import pairs_of, with_pairs, without_params
from beetools.frontier.site.knowledge import Knowledge
from beetools.shop.urls.sessions import token_parameters, tokens_of

_MOST_SUSPECTS = 20
_SAMPLE = 20


class Sessions:
    """A token on most of a page's links is a suspect, until a later visit to that page shows another."""

    def __init__(self, known: Knowledge) -> None:
        self.names, self._suspects = known.sessions, known.suspects
        self.has_news = False

    def without_session(self, url: str) -> str:
        if not self.names or "?" not in url:
            return url
        tokens = [f"{name}={value}" for name, value in tokens_of(url) if name in self.names]
        return with_pairs(url, [pair for pair in pairs_of(url) if pair not in tokens]) if tokens else url

    def wants_another_visit(self, page_url: str, links: list[Record]) -> bool:
        """Takes in a page. It is to be read again at once if it shows a new suspect."""
        urls = [link["url"] for link in links if not (link.get("once") or link.get("optional"))]
        suspects = self._suspects
        for name, (url, sample) in suspects.items():
            if url == page_url and name not in self.names and _has_changed(sample, _values(name, urls)):
                self.names.append(name)
                self.has_news = True
        fresh = [name for name in token_parameters(page_url, urls) if name not in suspects]
        if not fresh or len(suspects) >= _MOST_SUSPECTS:
            return False
        for name in fresh:
            sample = [pair for pair in _values(name, urls).items() if pair[1]][:_SAMPLE]
            suspects[name] = [page_url, dict(sample)]
        return True


def _values(name: str, urls: list[str]) -> dict[str, str]:
    """A checksum of each link's token, by that of the rest of the link. The token itself is a secret."""
    tokens = {
        without_params(url, [name]): dict(tokens_of(url)).get(name, "") for url in sorted(urls, key=len)
    }
    return {
        f"{crc32(rest.encode()):x}": token and f"{crc32(token.encode()):x}" for rest, token in tokens.items()
    }


def _has_changed(before: dict[str, str], now: dict[str, str]) -> bool:
    """A shop often leaves the token out once its cookie has come back."""
    kept = before.keys() & now.keys()
    return 2 * len(kept) >= len(before) and 2 * sum(before[link] != now[link] for link in kept) > len(kept)
