"""The public views that format 3 makes anew."""

from beetools.db.migrations.builder import SchemaBuilder


def make_views(make: SchemaBuilder) -> None:
    members = ", ".join(f"{make.member('data', name)} AS {name}" for name in ("url", "name", "price"))
    moments = ", ".join(
        f"{make.moment(name)} AS {name}" for name in ("first_seen_at", "changed_at", "seen_at")
    )
    make.view(
        "products",
        f"SELECT site, key, {members}, data AS product, {moments}, doubt"
        " FROM catalogue JOIN snapshots ON snapshots.id = snapshot WHERE state <> 'gone'",
    )
    outcome = (
        f"number AS pass, {make.moment('pass_sites.started_at')} AS started_at,"
        f" {make.moment('judged_at')} AS at,"
        " trusted, complete, first_harvest, products, unchecked, pages, failed, bytes, reasons,"
        " pass_sites.notes AS notes"
    )
    make.view("site_passes", f"SELECT site, {outcome} FROM pass_sites WHERE judged_at IS NOT NULL")

    def latest(column: str, having: str) -> str:
        return (
            f"(SELECT {column} FROM pass_sites WHERE site = name AND {having} IS NOT NULL"
            " ORDER BY number DESC LIMIT 1)"
        )

    make.view(
        "site_status",
        f"SELECT name AS site, {outcome}, {latest('is_open', 'visited_at')} AS open,"
        f" {make.moment(latest('visited_at', 'visited_at'))} AS visited_at"
        f" FROM sites LEFT JOIN pass_sites ON site = name AND number = {latest('number', 'judged_at')}",
    )
