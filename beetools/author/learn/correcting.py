"""Corrects the fields of existing rules by values that the user has typed."""

from collections.abc import Collection, Sequence

from beetools.author.learn.learning import learn_fields
from beetools.author.repair.rewriting import RulesFile
from beetools.author.search.context import FieldContext
from beetools.author.toml_text import comment, literal, toml_key, toml_value
from beetools.core.errors import UsageError
from beetools.rules.bundled import bundled_rules
from beetools.rules.model import Rules


def corrected(rules: Rules, values: Sequence[tuple[str, str]], pages: list[FieldContext]) -> str:
    """The text of the rules with these fields read anew. For bundled rules it is a file that extends them."""
    name = _miner_to_correct(rules, {field for field, _ in values})
    miner = rules.miners[name]
    fields = learn_fields(values, pages, miner.each)
    assert rules.path
    if rules.path not in bundled_rules().values():
        file = RulesFile(rules.path)
        for field, value in fields.items():
            file.put_field(name, literal(field), value)
        return file.text
    lines = [f"extends = {toml_value(rules.path.stem)}", "", comment(f"Learnt from {pages[0].page.url}.")]
    lines.append(f"[miner.{toml_key(name)}.fields]")
    for field, value in fields.items():
        # A table would be merged with the inherited one, and a list replaces it.
        is_inherited = field in miner.fields and not isinstance(value, list)
        lines.append(f"{toml_key(literal(field))} = {toml_value([value] if is_inherited else value)}")
    return "".join(f"{line}\n" for line in lines)


def _miner_to_correct(rules: Rules, fields: Collection[str]) -> str:
    """The miner that has most of the fields, else the automatic one, else one that reads a product's page."""
    miners = {name: each for name, each in rules.miners.items() if not (each.plugin or each.tiles)}
    if not miners:
        advice = rules.advice or "it has no miner whose fields can be learnt; leave out -r to draft one"
        raise UsageError(f"{rules.name}: {advice}")

    def fit(name: str) -> tuple[int, bool, bool]:
        miner = miners[name]
        return len(miner.fields.keys() & fields), miner.auto, not (miner.each or miner.merge)

    return max(miners, key=fit)
