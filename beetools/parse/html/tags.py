"""A scanner that finds tags in HTML source, as the standard's tokenizer does, without building a tree."""

import functools
import re
from collections.abc import Collection, Iterator

RAW_TEXT = ("script", "style", "textarea", "title", "xmp", "iframe", "noembed", "noframes")
_COMMONEST = ("div", "span", "a", "li", "ul", "img", "path", "svg", "button", "p", "option", "input", "label")


def _pattern(text: str) -> bytes:
    """Writes out the shorthands: _ is white space, and END is what ends a tag's name."""
    return text.replace("END", "[_/>]").replace("_", r"\t\n\f\r\x20").encode()


ATTRIBUTE = re.compile(
    _pattern(r"""([^_/>][^_/>=]*+)(?>[_]*+=[_]*+(?:"([^"]*+)"?|'([^']*+)'?|([^_>]*+)))?+""")
)

_USUAL_ATTRIBUTES = r'(?>\x20[a-z-]++="[^"]*+")*+'
# All between a tag's name and its ">" or "/>". The first part only makes the usual spelling quick.
_ATTRIBUTES = rf"""{_USUAL_ATTRIBUTES}
    (?> [_]++ | /(?!>) | [^_/>][^_/>=]*+ (?>[_]*+=[_]*+(?:"[^"]*+"?|'[^']*+'?|[^_>]*+))?+ )*+"""
_TEXT_OF_ELEMENT = r"[^<]*+ (?> <(?!/(?i:{name})END) [^<]*+ )*+"
# After "<!--" a script may hold another, whose end tag is not its own (HTML Standard, 13.2.5.18).
_TEXT_OF_SCRIPT = r"""(?> [^<]++
    | <!(?=--) (?> [^<-]++ | -(?!->)
        | <(?i:script)END (?> [^<-]++ | -(?!->) | <(?!/(?i:script)END) )*+ (?></)?+
        | <(?!/(?i:script)END) )*+
    | <(?!/(?i:script)END) )*+"""


def _token(raw: tuple[str, ...]) -> str:
    """All from a "<" up to where markup or text goes on. A `raw` start tag takes its text along."""
    elements = "".join(
        rf"| (?i:{name})(?=END) {_ATTRIBUTES}"
        rf"(?: /> | > {_TEXT_OF_SCRIPT if name == 'script' else _TEXT_OF_ELEMENT.format(name=name)} (?=</) )"
        for name in raw
    )
    return rf"""<(?: /[a-z][a-z0-9]*+>
        | (?:/|{_not_one_of(raw)}) [a-zA-Z][^_/>]*+ {_ATTRIBUTES} /?> {elements}
        | !--(?:-?>|.*?--!?>) | (?:!(?!--)|\?|/(?![a-zA-Z]))[^>]*+> | (?=[^a-zA-Z/!?]) )"""


def _token_other_than(names: tuple[str, ...], raw: tuple[str, ...] = RAW_TEXT) -> str:
    """Any token but a tag with one of the names. Trying the commonest tags first saves a quarter."""
    common = "|".join(name for name in _COMMONEST if name not in names + raw)
    token = _token(raw).removeprefix("<")
    return rf"<(?: /?+(?:{common}){_USUAL_ATTRIBUTES}/?> | (?=/?+{_not_one_of(names)}) {token} )"


def in_any_case(name: str) -> str:
    """A regex for the name, letter by letter: the engine then rules out most other names at the first."""
    return "".join(f"[{each}{each.upper()}]" if each.isalpha() else re.escape(each) for each in name)


def _not_one_of(names: tuple[str, ...]) -> str:
    return f"(?!(?:{'|'.join(map(in_any_case, names))})END)" if names else ""


TAG = re.compile(_pattern(rf"(?x)<(?P<slash>/?)(?P<name>[a-zA-Z][^_/>]*+)(?P<attributes>{_ATTRIBUTES})/?>"))


@functools.cache
def token_pattern(raw: tuple[str, ...] = RAW_TEXT) -> re.Pattern[bytes]:
    """Matches one tag, comment or lone "<". It does not match one that never ends."""
    return re.compile(_pattern(f"(?sx){_token(raw)}"))


@functools.cache
def skipping_pattern(names: tuple[str, ...], raw: tuple[str, ...] = RAW_TEXT) -> re.Pattern[bytes]:
    """Matches text and whole tokens, up to a start or end tag with one of the names."""
    return re.compile(_pattern(rf"(?sx)(?> [^<]*+ {_token_other_than(names, raw)} )*+ [^<]*+"))


@functools.cache
def skimming_pattern(names: tuple[str, ...]) -> re.Pattern[bytes]:
    """Passes over tokens and white space, and captures the next tag with one of the names, or text.

    A template that holds no other is one token, and so is the rest of a page after one that never ends.
    """
    inside = rf"(?> [^<]*+ {_token_other_than(('template',))} )*+ [^<]*+"
    template = rf"<(?i:template)(?=END) {_ATTRIBUTES} > {inside} </(?i:template)>"
    others = rf"(?> [_]*+ (?: </a> | {_token_other_than((*names, 'template'))}) )*+ [_]*+"
    return re.compile(_pattern(rf"(?sx) {others} (?: ([^<]++) | ({template} | {_token(RAW_TEXT)}) | .* )"))


def tags_named(
    names: Collection[str], content: bytes, skip: Collection[str] = RAW_TEXT
) -> Iterator[re.Match[bytes]]:
    """The start and end tags, as matches of `TAG`. What is inside a `skip` element is passed over."""
    tags = _tags(content, skipping_pattern(tuple(names), tuple(skip)), tuple(skip))
    return (tag for tag in tags if tag["name"].decode(errors="replace").lower() in names)


def every_tag(content: bytes) -> Iterator[re.Match[bytes]]:
    return _tags(content, re.compile(b"[^<]*+"), RAW_TEXT)


def _tags(content: bytes, skipping: re.Pattern[bytes], raw: tuple[str, ...]) -> Iterator[re.Match[bytes]]:
    at = 0
    while passed := skipping.match(content, at):
        # First, as a script that never ends is no token but has a tag.
        if tag := TAG.match(content, passed.end()):
            yield tag
        if not (token := token_pattern(raw).match(content, passed.end())):
            return
        at = token.end()


def attributes_of(tag: re.Match[bytes]) -> dict[bytes, bytes]:
    """The names are in lower case, and the values as the source spells them."""
    pairs = reversed(ATTRIBUTE.findall(tag["attributes"]))  # the first of a name counts
    return {name.lower(): b"".join(value) for name, *value in pairs}


def start_tags(
    text: str, *names: str, skip: Collection[str] = RAW_TEXT
) -> Iterator[tuple[str, dict[str, str]]]:
    """The name and the attributes of each start tag with one of the names."""
    for tag in tags_named(names, text.encode(errors="replace"), skip):
        if not tag["slash"]:
            attributes = {name.decode(): value.decode() for name, value in attributes_of(tag).items()}
            yield tag["name"].decode().lower(), attributes
