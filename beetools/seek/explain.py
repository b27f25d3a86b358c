"""For one page, what each rule matched, and why not."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict

from beetools.core import json_text
from beetools.core.records import Record, page_url
from beetools.present.wording import counted
from beetools.rules.model import SeekerRule
from beetools.seek.matching import Refusal, RuleMatch
from beetools.seek.seeking import SeekResult

_SAMPLES = 5
_LONGEST_REGEX = 70
_REASONS = {
    None: "followed",
    Refusal.STOPPED: 'skipped, as an earlier rule with "stop" matched',
    Refusal.OFF_SITE: 'skipped, as they lead to another site; add it to "hosts"',
    Refusal.MEDIA: 'skipped, as they are no pages; name the extension in "match"',
    Refusal.SWITCH: "skipped, as they would switch the currency or the language",
    Refusal.TOO_DEEP: 'skipped, as they would be past "max_hop"',
}


def explanation(page: Record, outcome: SeekResult | None, *, every_link: bool) -> Iterator[str]:
    if outcome is None:
        yield f"{page_url(page)}: not read, as {_why_unread(page)}"
        return
    yield f"{page_url(page)}: hop {page.get('hop') or 0}, {counted(len(outcome.tasks), 'task')}"
    if not (outcome.matches or outcome.problems):
        yield "  there are no seekers in the rules, so every link is followed"
        yield from _samples([task["url"] for task in outcome.tasks], every_link)
    for match in outcome.matches:
        yield from _rule_lines(match, every_link)


def _why_unread(page: Record) -> str:
    if page.get("error"):
        return f"it could not be fetched: {page['error'].get('message')}"
    if page.get("skip") or page.get("body") is None:
        return "it has no body"
    return "it has no seekers; name one with --seeker"


def _rule_lines(match: RuleMatch, every_link: bool) -> Iterator[str]:
    yield f"  {match.matcher.name}: {_summary(match.matcher.rule)}"
    if not match.refusals:
        yield f"    {match.remark or 'found no links to try'}"
    by_reason = defaultdict(list)
    for (url, _), refusal in sorted(match.refusals.items(), key=lambda item: item[1] is not None):
        by_reason[_reason(match.matcher.rule, url, refusal)].append(url)
    for reason, urls in by_reason.items():
        yield f"    {counted(len(urls), 'link')} {reason}"
        yield from _samples(urls, every_link)
    for name, value in match.context.items():
        yield f"    context.{name} = {json_text.to_text(value)}"


def _reason(rule: SeekerRule, url: str, refusal: Refusal | None) -> str:
    if refusal is not Refusal.NOT_ADMITTED:
        return _REASONS[refusal]
    is_denied = not rule.match or rule.match.search(url)
    return 'skipped, as "deny" is found in them' if is_denied else 'skipped, as "match" is not found in them'


def _summary(rule: SeekerRule) -> str:
    keys = asdict(rule.source) if rule.source else {}
    keys |= {"url": rule.url, "next_page": rule.next_page, "cursor": rule.cursor}
    keys |= {"match": rule.match and rule.match.pattern, "deny": rule.deny and rule.deny.pattern}
    parts = [f"{key} = '{_shortened(value)}'" for key, value in keys.items() if value]
    return ", ".join(["the plug-in's links", *parts] if rule.from_plugin else parts) or "every link"


def _shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST_REGEX else f"{line[:_LONGEST_REGEX]}..."


def _samples(urls: list[str], every_link: bool) -> Iterator[str]:
    shown = urls if every_link else urls[:_SAMPLES]
    yield from (f"      {url}" for url in shown)
    if len(shown) < len(urls):
        yield f"      and {len(urls) - len(shown)} more, which -v shows"
