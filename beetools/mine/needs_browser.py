"""Notices a page whose products only a browser would see: an empty shell, "Load more", a scripted pager.

It reads the markup as text, so that no page is parsed for its sake.
"""

import html
import re
import shlex
from itertools import groupby, islice, pairwise

from beetools.core.errors import BadRecord
from beetools.core.records import Record, body_of, has_content
from beetools.parse.html.tags import start_tags
from beetools.parse.values.currencies import has_amount
from beetools.shop.pagers import ONWARD
from beetools.shop.urls.pagers import is_later_page, is_paged

_SHELL_TEXT = 600  # characters
_CARD_MARKUP, _CARDS, _TEXT_AFTER_CARDS = 10_000, 3, 200
_MOST_CONTROLS, _LONGEST_CONTROL, _LONGEST_LABEL = 200, 2000, 40

_UNSHOWN = re.compile(r"<(script|style|noscript|template|svg)\b.*?(?:</\1\s*>|\Z)|<[^<>]*>", re.I | re.S)
_HREF = re.compile(
    r"""<a\s[^<>]{0,2000}?\bhref\s*=\s*["']?(?!#|javascript:|mailto:|tel:)([^\s"'<>]+)""", re.I
)
_MOUNT_POINT = re.compile(r"""\bid=["']?(?:app|root|__next|__nuxt)\b[^<>]{0,200}>\s*</|<app-root""")
_END_OF_LABEL = re.compile("</(?:button|a|div)>")

# A label has a word for "more", and else only these. "Show more" may also open a description or a filter.
_MORE = (
    "more|mehr|weitere|plus|m[aá]s|mais|altr[io]|più|meer|więcej|více|další|fler|flere|mere?|lisää|daha|fazla|ещ[её]"
    "|больше|もっと|さらに|更多|더"
)
_LOAD = (
    r"load|(?:nach)?laden?|charger|cargar|carregar|carica|laad|załaduj|wczytaj|načíst|ladda|indlæs|lataa|yükle"
    r"|загрузить|読み込む|加载|prod[ou]\w{2,5}\b|товар\w*|artikel|articles|articoli|items|results|ergebnisse|résultats|ürün"
)
_SHOW = (
    "show|view|see|anzeigen|zeigen?|voir|afficher|ver|mostrar?|vedi|toon|bekijk|tonen|pokaż|zobacz|zobrazit|visa?"
    "|näytä|göster|показать|見る|表示|查看|显示|보기|de|di|d|en"
)
_LABEL = re.compile(rf"(?=.*(?:{_MORE}))(?:(?:{_LOAD}|{_MORE}|{_SHOW})[\W\d]*+){{2,}}")
# A button, a link to nowhere, or a box named "...more", whose first text may be such a label.
_CONTROL = re.compile(
    rf"""<(?: button\b | a\s (?![^<>]*href=["']?(?!javascript:)[^\#"']) | div\s (?=[^<>]{{0,80}}[mM]ore) )
        [^<>]*+> (?>\s*+<[^<>]*+>){{0,6}}+ \s*+ (?=[^<>]{{0,30}}?(?i:{_MORE}))""",
    re.VERBOSE,
)
# A control with a short label that leads to no address.
_SCRIPTED = re.compile(
    r"""<(?: button\b | a\b (?![^<>]*href=["']?(?!javascript:)[^\#"'])
        | (?:span|li|div) (?=\s[^<>]{0,200}?(?:onclick|data-page)) )
        [^<>]*+> (?:\s*+<span[^<>]*+>)? \s*+ (?P<label>2|[^<>\d\s][^<>]{0,20}) \s*+<""",
    re.VERBOSE,
)
_LONGEST_PAGER = 400  # characters, as far as its second control
_NAMES = re.compile(r"""(?:class|id|aria-label|onclick)=(?:"[^"]*|'[^']*)|javascript:[^>]*|data-page""")
_PAGER_NAME = re.compile(r"(?i)pagina|pager|paging|data-page|page\W{0,3}\d|page-(?:link|item|num)|\bpages\b")
_NO_LISTING = re.compile("(?i)slide|swiper|slick|owl-|carousel|review|comment")
_ACTS = re.compile(r"<button|onclick|javascript:(?!void|;)|data-page")
_OFF = re.compile(r"(?i)disabled|\bhidden\b|active|current")
_OTHER_THINGS = re.compile("(?i)review|comment|filter|facet|descr")
_PLAIN_NAME = re.compile(r"[A-Za-z][\w-]*")
_HIDDEN = re.compile(r"(?:^|\s)(?:hidden|hide|d-none|disabled)(?:\s|$)|display:\s*none")


def mark_if_needs_browser(page: Record) -> None:
    """Sets or clears `needs_browser` on a page that has been mined. A product's own page needs none."""
    page.pop("needs_browser", None)
    if has_content(page) and len(page.get("products") or ()) != 1 and (advice := _advice(page)):
        page["needs_browser"] = advice


def _advice(page: Record) -> str | None:
    if "html" not in str((page.get("headers") or {}).get("content-type", "html")):
        return None
    try:
        markup = body_of(page) or ""
    except BadRecord:
        return None  # the stage that needs the body reports it
    if not (page.get("hop") or page.get("products")) and _is_shell(markup):
        return "the page is an empty shell that scripts fill; try --render"
    if _is_turned(page) or any(map(_is_turned, page.get("links") or ())):
        return None
    if advice := _pager_advice(markup):
        return advice
    if is_paged(page["url"]):
        return None
    starts = (found.start() for found in islice(_CONTROL.finditer(markup), _MOST_CONTROLS))
    return next(filter(None, (_button_advice(markup, start) for start in starts)), None)


def _is_shell(markup: str) -> bool:
    has_links = any("href" in attributes for _, attributes in start_tags(markup, "a"))
    if (has_links and not _MOUNT_POINT.search(markup)) or len(_text(markup)) > _SHELL_TEXT:
        return False
    return any(
        "json" not in attributes.get("type", "") for _, attributes in start_tags(markup, "script", skip=())
    )


def _text(markup: str) -> str:
    return " ".join(html.unescape(_UNSHOWN.sub(" ", markup)).split())


def _is_turned(task: Record) -> bool:
    """Is it a further page of a listing? Then the crawl turns the pages without a browser."""
    return bool(task.keys() & {"pager", "form", "json_body", "once"}) or is_later_page(str(task.get("url")))


def _pager_advice(markup: str) -> str | None:
    """Finds a pager below a list of products whose controls lead to no address."""
    for found in islice(filter(_leads_onward, _SCRIPTED.finditer(markup)), _MOST_CONTROLS):
        start = found.start()
        before = markup[max(start - _LONGEST_PAGER, 0) : found.end()]
        own = before[before.rfind("<", 0, -len(found[0])) :]  # with the tag around it
        names = " ".join(_NAMES.findall(before))
        if _OFF.search(own) or _NO_LISTING.search(names) or not _PAGER_NAME.search(names):
            continue
        cards = [] if _is_in_script(markup, start) else _cards_before(markup, start)
        if cards and all(map(has_amount, cards)):
            return (
                "only a script turns its pages; add a rule with next_page, or try --render --click SELECTOR"
            )
    return None


def _leads_onward(control: re.Match[str]) -> bool:
    """Is it page 2, or a "Next" that does something? A listing of one page may have a dead one."""
    label = html.unescape(control["label"]).strip()
    return label == "2" or bool(ONWARD.fullmatch(label) and _ACTS.search(control[0]))


def _button_advice(markup: str, start: int) -> str | None:
    """None unless the control says "load more", can be pressed, and stands right below a list of products."""
    end = _END_OF_LABEL.search(markup, start, start + _LONGEST_CONTROL)
    own = markup[start : end.start()] if end else ""
    label = _text(own)
    if len(label) > _LONGEST_LABEL or not _LABEL.fullmatch(label.lower().lstrip("+ ")) or _HREF.search(own):
        return None
    tag, attributes = next(start_tags(own, "button", "a", "div"), ("", {}))
    names = f"{attributes.get('id', '')} {attributes.get('class', '')}"
    is_off = attributes.keys() & {"hidden", "disabled"} or "data-bee-clicked" in own
    if not tag or is_off or _HIDDEN.search(f"{names} {attributes.get('style', '')}"):
        return None
    cards = (
        [] if _OTHER_THINGS.search(names) or _is_in_script(markup, start) else _cards_before(markup, start)
    )
    if not cards or not (re.search(_LOAD, f"{label} {names}".lower()) or all(map(has_amount, cards))):
        return None
    return (
        f'its "{label}" button leads to more; try --render --click {shlex.quote(_selector(tag, attributes))}'
    )


def _selector(tag: str, attributes: dict[str, str]) -> str:
    if _PLAIN_NAME.fullmatch(attributes.get("id", "")):
        return f"#{attributes['id']}"
    classes = [name for name in attributes.get("class", "").split() if _PLAIN_NAME.fullmatch(name)]
    # Without a name of its own, it would press the first button of the page, which may fill a cart.
    return ".".join([tag, *classes]) if any("more" in name.lower() for name in classes) else "SELECTOR"


def _is_in_script(markup: str, position: int) -> bool:
    return markup.rfind("<script", 0, position) > markup.rfind("</script", 0, position)


def _cards_before(markup: str, end: int) -> list[str]:
    """The texts of the last few cards before `end`, if little follows. Each begins at another link."""
    links = list(_HREF.finditer(markup, max(0, end - _CARDS * _CARD_MARKUP), end))
    if not links or len(_text(markup[links[-1].start() : end])) > _TEXT_AFTER_CARDS:
        return []
    starts = [next(run).start() for _, run in groupby(links, key=lambda link: link[1])][-_CARDS:]
    return (
        [_text(markup[start:stop]) for start, stop in pairwise([*starts, end])]
        if starts[_CARDS - 1 :]
        else []
    )
