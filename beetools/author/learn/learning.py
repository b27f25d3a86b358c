"""A miner from the values of one product."""

from __future__ import annotations

import logging
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from beetools.author.learn.checks import Sample, choose_key, sample_of, warn_of_former_prices
from beetools.author.learn.choosing import FieldChoice, choose_all
from beetools.author.learn.listings import link_in, listing_on
from beetools.author.learn.nearest import not_found
from beetools.author.search.candidates import FRAGILE, Candidate, candidates
from beetools.author.search.context import FieldContext
from beetools.author.search.names import own_texts
from beetools.author.search.targets import Target, typed_in
from beetools.author.toml_text import (
    MINER,
    comment,
    each_value,
    keys_of,
    literal,
    quote,
    shortest,
    toml_key,
    toml_value,
)
from beetools.core.errors import UsageError
from beetools.extract.values import value_of
from beetools.mine.drafts import findings_on
from beetools.present.wording import counted
from beetools.rules.model import Source

log = logging.getLogger(__name__)

_MOST_ROWS = 60
_ENOUGH_FOR_A_KEY = 100


def learn(
    values: Sequence[tuple[str, str]], pages: list[FieldContext], more: Iterable[FieldContext] = ()
) -> str:
    """The miner as TOML. Raises UsageError if a value is not on the first page.

    The selectors are chosen on `pages`. `more` pages, taken one at a time, only check the result.
    """
    example = pages[0]
    texts = {name: [text for other, text in values if other == name] for name, _ in values}
    own = own_texts(text for _, text in values)
    found = _on_the_page(texts, example, own)
    each = None
    if listing := listing_on(example, [target for target, _ in found], own):
        each, example = listing
        link = None if "url" in texts else link_in(example)
        targets_in_row = [*filter(None, [link]), *(target for target, _ in found)]
        found = [(target, fits) for target in targets_in_row if (fits := candidates(example, target, own))]
    others = list(islice(_others(pages, each, example), _MOST_ROWS))
    choices = choose_all(found, example, others)
    rest = chain(
        islice(_others(pages, each, example), _MOST_ROWS, None) if each else (), _others(more, each, example)
    )
    samples = [sample_of(context, choices) for context in chain([example], others, rest)]
    _report(choices, samples[1:], "rows" if each else "pages")
    _advise(choices, each)
    warn_of_former_prices(choices, samples)
    return "".join(f"{line}\n" for line in _lines(choices, each, samples))


def learn_fields(
    values: Sequence[tuple[str, str]], pages: list[FieldContext], each: Source | None
) -> dict[str, Any]:
    """Each field as a rules file spells it, for a miner that is there already and has these rows."""
    texts = {name: [text for other, text in values if other == name] for name, _ in values}
    own, example = own_texts(text for _, text in values), pages[0]
    if each:
        targets = [typed_in(name, typed) for name, typed in texts.items()]
        fitting = (
            row
            for row in islice(example.rows(each), _MOST_ROWS)
            if all(any(candidates(row, _as_mined(one, row)) for one in meanings) for meanings in targets)
        )
        if (row := next(fitting, None)) is None:
            raise UsageError("no one row of the first page has all these values; give those of one product")
        example = row
    others = list(islice(_others(pages, each, example), _MOST_ROWS))
    choices = choose_all(_on_the_page(texts, example, own), example, others)
    _report(choices, [sample_of(context, choices) for context in others], "rows" if each else "pages")
    return {choice.target.name: _field(choice, False) for choice in choices}


def _others(
    pages: Iterable[FieldContext], each: Source | None, example: FieldContext
) -> Iterator[FieldContext]:
    """The pages or rows that are of the example's kind."""
    for page in pages:
        if each:
            yield from (row for row in page.rows(each) if row.node is not example.node)
        elif page is not example and _is_alike(page, example):
            yield page


def _on_the_page(
    texts: dict[str, list[str]], page: FieldContext, own: Collection[str]
) -> list[tuple[Target, list[Candidate]]]:
    found, faults = [], []
    for name, typed in texts.items():
        meanings = [_as_mined(target, page) for target in typed_in(name, typed)]
        if fitting := next(
            ((each, fits) for each in meanings if (fits := candidates(page, each, own))), None
        ):
            found.append(fitting)
        else:
            faults.append(_fault(name, typed, page))
    for fault in faults[:-1]:
        log.error("%s", fault)
    if faults:
        raise UsageError(faults[-1])
    return found


def _as_mined(target: Target, page: FieldContext) -> Target:
    """A link gives a whole address, and a currency's sign its code."""
    if target.style.type not in ("url", "currency"):
        return target
    typed = target.value if target.style.all else [target.value]
    values = [value_of(text, target.style, page.page) or text for text in typed]
    return replace(target, value=values if target.style.all else values[0])


def _fault(name: str, typed: list[str], page: FieldContext) -> str:
    for text in typed:
        meanings = [_as_mined(target, page) for target in typed_in(name, [text])]
        if not any(candidates(page, target) for target in meanings):
            return not_found(page, meanings[0], text)
    return f"{name}: no one selector finds all of its {len(typed)} values; give values that stand in one list"


def _is_alike(page: FieldContext, example: FieldContext) -> bool:
    """Is the page of the example's kind? A listing would speak for selectors that fit too much."""
    folders = [re.sub(r"[^/]*/?$", "", each.page.url.partition("?")[0]) for each in (page, example)]
    if folders[0] == folders[1] or page.page.is_json or findings_on(page.page).fields:
        return True
    if is_other_kind := bool(findings_on(example.page).fields):
        log.info("%s: left out, as it does not look like a product's page", page.page.url)
    return not is_other_kind


def _report(choices: list[FieldChoice], others: list[Sample], kind: str) -> None:
    for choice in choices:
        name = choice.target.name
        lacking = [sample.url for sample in others if sample.values[name] is None]
        if lacking and not choice.target.is_former_price:
            log.warning(
                "%s: no value on %d of %d other %s, such as %s",
                name,
                len(lacking),
                len(others),
                kind,
                lacking[0],
            )
        elif choice.cost >= FRAGILE and not others:
            log.warning("%s: its selector may fit this page only; give more pages, to have it checked", name)


def _advise(choices: list[FieldChoice], each: Source | None) -> None:
    if any(choice.target.name == "url" for choice in choices):
        log.info("if this follows the draft of suggest, remove [miner.%s.fields.url] from that", MINER)
    if each:
        log.info(
            'the page is a listing, so the miner has "each"; give it to the seed and the listings\' rules'
        )


def _lines(choices: list[FieldChoice], each: Source | None, samples: list[Sample]) -> Iterator[str]:
    others_count = len(samples) - 1
    kind = "row" if each else "page"
    checked = f", checked on {counted(others_count, f'more {kind}')}" if others_count else ""
    yield comment(f"Learnt from {samples[0].url}{checked}.")
    yield f"[miner.{MINER}]"
    if each:
        yield f"each = {toml_value(each_value(each))}"
    key = choose_key(choices, samples)
    if key and len(samples) < _ENOUGH_FOR_A_KEY:
        doubt = f"it was checked on only {counted(len(samples), kind)}"
        advice = 'products that share it would be merged, so give more pages, or if in doubt set key = "url"'
        log.info("%s: taken as the key, but %s; %s", key, doubt, advice)
    yield f"key = {toml_value(literal(key or 'url'))}"
    yield ""
    yield f"[miner.{MINER}.fields]"
    # With no code for a key, this is what keeps a page that is no product's from giving one.
    prices = [each for each in choices if each.target.is_current_price and None not in each.values]
    for choice in choices:
        is_required = not key and choice in prices[:1]
        seen = [quote(value) for value in choice.values if value is not None][:2]
        if seen:
            yield comment(f"elsewhere: {', '.join(seen)}")
        yield f"{toml_key(literal(choice.target.name))} = {toml_value(_field(choice, is_required))}"


def _field(choice: FieldChoice, is_required: bool) -> Any:
    tables = [keys_of(reading) for reading in choice.readings]
    if is_required:
        tables[-1]["required"] = True
    return shortest(tables[0]) if len(tables) == 1 else [*map(shortest, tables)]
