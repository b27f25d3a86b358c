"""Which parts of the rules a redesign broke, and what to put in their place."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import Any

from beetools.author.repair.examples import Example, KnownRows, known_rows_by_miner
from beetools.author.repair.fields import FieldCase
from beetools.author.repair.rewriting import RulesFile
from beetools.author.repair.rows import examples_in, repaired_each
from beetools.author.repair.toml_editing import Path
from beetools.author.toml_text import keys_of, quote, shortest, toml_value
from beetools.core.errors import UsageError
from beetools.core.records import Record
from beetools.db.database import Database
from beetools.rules.model import Field, Fields, Reading, Rules, Source

log = logging.getLogger(__name__)

_MOST_EXAMPLES = 60
_OF_THE_FIELD = ("required", "default")  # written in one reading's table, but they hold for all


def repair(rules: Rules, records: list[Record], db: Database) -> tuple[str, bool]:
    """The whole rules file, and whether all that was broken is repaired."""
    miners = {name: miner for name, miner in rules.miners.items() if miner.fields}
    if not (miners and rules.path):
        raise UsageError(f"{rules.name}: no miner has fields, so there is nothing to repair")
    known_rows = known_rows_by_miner(db, records, miners)
    if not known_rows:
        raise UsageError(
            f"{db.name}: it has no product that these rules read from these pages;"
            " fetch pages that gave products before, which bee-linkdb products names"
        )
    work = Repair(RulesFile(rules.path))
    for name, miner in miners.items():
        if name not in known_rows:
            log.info("miner.%s: not checked, as none of these pages gave it a product", name)
        elif miner.each:
            work.repair_rows(("miner", name), miner.each, miner.fields, known_rows[name])
        else:
            examples = [Example(known.context, known.rows[0]) for known in known_rows[name]]
            work.repair_fields(("miner", name), miner.fields, examples)
    if not (work.has_repaired or work.has_failed):
        log.info("nothing is broken on these pages; the rules are as they were")
    return work.file.text, not work.has_failed


@dataclass
class Repair:
    """One run of `repair`: it edits the file, and reports what it could and could not repair."""

    file: RulesFile
    has_repaired: bool = False
    has_failed: bool = False

    def repair_rows(self, table: Path, each: Source, fields: Fields, known_rows: list[KnownRows]) -> None:
        """`table` holds `each` and `fields`."""
        if new := repaired_each(known_rows, each, fields):
            keys, path, each = keys_of(Reading(new)), (*table, "each"), new
            self._put(path, keys if isinstance(self.file.value_at(path), dict) else shortest(keys), "")
        if examples := examples_in(known_rows, each, fields):
            self.repair_fields(table, fields, examples[:_MOST_EXAMPLES])
        elif not any(known.context.rows(each) for known in known_rows):
            self._fail((*table, "each"), "it finds no rows, and the known ones are not on these pages")
        else:
            log.warning("%s: not checked, as its rows are all new", _name(table))

    def repair_fields(self, table: Path, fields: Fields, examples: list[Example]) -> None:
        """Repairs each field, in `fields` too, so that a later `format` builds on the repaired one."""
        for name, declared in fields.items():
            path = (*table, "fields", name)
            if any(reading.each for reading in declared.readings):
                self._repair_nested(path, declared, [(each, each.values.get(name)) for each in examples])
            elif not all(each.format is not None or each.value is not None for each in declared.readings):
                self._repair_field(path, FieldCase(name, fields, examples))

    def _repair_nested(self, path: Path, declared: Field, olds: list[tuple[Example, Any]]) -> None:
        known_rows = [KnownRows(each.context, rows) for each, rows in olds if rows and isinstance(rows, list)]
        nested = [(at, each) for at, each in enumerate(declared.readings) if each.each]
        # Of alternatives, the one in use is the first that finds rows.
        in_use = (
            one
            for one in nested
            if one[1].each and any(each.context.rows(one[1].each) for each in known_rows)
        )
        at, reading = next(in_use, nested[0])
        if known_rows and reading.each:
            is_listed = isinstance(self.file.value_at(path), list)
            self.repair_rows((*path, at) if is_listed else path, reading.each, reading.fields, known_rows)

    def _repair_field(self, path: Path, case: FieldCase) -> None:
        readings = case.repaired()
        tally = case.tally(readings or case.field.readings)
        if readings:
            evidence = f"; it gives the known value in {tally.kept} of {tally.had} examples"
            self._put(path, _written(readings, case.field.readings, self.file.value_at(path)), evidence)
            case.field.readings = readings
        elif tally.is_broken:
            old = next(value for each in case.examples if (value := each.values.get(case.name)) is not None)
            self._fail(
                path,
                f"it is empty in {tally.lost} of {tally.had} examples, and no selector finds their known"
                f" values, such as {quote(old)}; give more pages, or today's value to bee-rules learn",
            )
        elif tally.changed * 2 > tally.had:
            log.info(
                "%s: left alone; %d of %d values differ, and seem to have really changed",
                _name(path),
                tally.changed,
                tally.had,
            )

    def _put(self, path: Path, value: Any, evidence: str) -> None:
        if self.file.is_inherited(path):
            self._fail(path, f"it comes from the extended file; there, set it to {toml_value(value)}")
            return
        self.file.put(path, value)
        self.has_repaired = True
        log.info("%s: repaired: %s%s", _name(path), toml_value(value), evidence)

    def _fail(self, path: Path, reason: str) -> None:
        self.has_failed = True
        log.error("%s: not repaired: %s", _name(path), reason)


def _name(path: Path) -> str:
    return "".join(f"[{key + 1}]" if isinstance(key, int) else f".{key}" for key in path)[1:]


def _written(new: list[Reading], old: list[Reading], as_written: Any) -> Any:
    """The field for the file. What has not changed stays as it was written, variables and all."""
    items = as_written if isinstance(as_written, list) else [as_written]
    tables = [item if isinstance(item, dict) else {"css": item} for item in items]
    result = [
        tables[old.index(reading)]
        if reading in old
        else _changed(keys_of(reading), keys_of(old[-1]), tables[-1])
        for reading in new
    ]
    for key in _OF_THE_FIELD:
        given = [table[key] for table in tables if key in table]
        if given and not any(key in each for each in result):
            result[-1] = result[-1] | {key: given[-1]}
    if len(result) == 1 and not isinstance(as_written, list):
        return result[0] if isinstance(as_written, dict) else shortest(result[0])
    has_only_tables = all(isinstance(item, dict) for item in items)
    return result if has_only_tables else [*map(shortest, result)]


def _changed(new: dict[str, Any], old: dict[str, Any], as_written: dict[str, Any]) -> dict[str, Any]:
    return {key: as_written.get(key, value) if old.get(key) == value else value for key, value in new.items()}
