"""Finds tags in HTML source, for the few jobs that cannot wait for a tree."""

import functools
import re
from collections.abc import Collection, Iterator

RAW_TEXT = ("script", "style", "textarea", "title", "xmp", "iframe", "noembed", "noframes")
ATTRIBUTE = re.compile(rb"""([^\s/>][^\s/>=]*+)(?>\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?|([^\s>]*+)))?+""")
_ATTRIBUTES = rb"""(?>[^>=/]++|/(?!>)|=\s*+(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+))*+"""
_COMMENT_OR_TAG = re.compile(
    rb"(?s)<(?:!--(?:-?>|.*?(?:--!?>|\Z))|(?P<slash>/?)(?P<name>[a-zA-Z][^\s/>]*+)(?P<attributes>%b)(?:/?>|\Z))"
    % _ATTRIBUTES
)


def tags_named(
    names: Collection[str] | None, content: bytes, skip: Collection[str] = RAW_TEXT
) -> Iterator[re.Match[bytes]]:
    """The start and end tags of these names, or all, with the groups `slash`, `name` and `attributes`.

    The text of a `skip` element has none.
    """
    at, raw = 0, {name.encode() for name in skip}
    others = None if names is None else _other_tags((*names, *skip))
    while found := _COMMENT_OR_TAG.search(
        content, passed.end() if others and (passed := others.match(content, at)) else at
    ):
        at, name = found.end(), (found["name"] or b"").lower()
        if name and (names is None or (name.decode(errors="replace") in names and found[0].endswith(b">"))):
            yield found
        if name in raw and not (found["slash"] or found[0].endswith(b"/>")):
            end = _end_tag(name).search(content, at)
            at = end.start() if end else len(content)


@functools.cache
def _other_tags(names: tuple[str, ...]) -> re.Pattern[bytes]:
    """Matches texts and tags up to a comment or a tag with one of the names, which spares Python most."""
    named = "|".join(names).encode()
    return re.compile(rb"(?>[^<]*+</?+(?!(?i:%b)[\s/>])[a-zA-Z][^\s/>]*+%b/?>)*+" % (named, _ATTRIBUTES))


@functools.cache
def _end_tag(name: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"</(?i:%b)[\s/>]" % name)


def start_tags(
    text: str, *names: str, skip: Collection[str] = RAW_TEXT
) -> Iterator[tuple[str, dict[str, str]]]:
    """The name and the attributes of each start tag with one of the names.

    Values are as the source spells them.
    """
    for tag in tags_named(names, text.encode(errors="replace"), skip):
        if not tag["slash"]:
            pairs = reversed(ATTRIBUTE.findall(tag["attributes"]))  # the first of a name counts
            yield (
                tag["name"].decode().lower(),
                {name.lower().decode(): b"".join(value).decode() for name, *value in pairs},
            )
