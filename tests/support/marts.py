"""Comparing the marts of two warehouses."""

import duckdb


def list_differing_marts(one, other, skipped=()):
    """The marts whose rows are not exactly the same in both studies."""
    with duckdb.connect() as connection:
        checksums = []
        for study in (one, other):
            connection.execute(f"attach '{study.warehouse_path}' as warehouse (read_only)")
            names = connection.sql("select table_name from information_schema.tables where table_schema = 'marts'")
            checksums.append(
                {
                    name: connection.sql(
                        f"select count(*), sum(hash(mart)) from warehouse.marts.{name} as mart"
                    ).fetchall()
                    for (name,) in names.fetchall()
                    if name not in skipped
                }
            )
            connection.execute("detach warehouse")
    assert {"icu_hourly", "noisy_features"} & set(checksums[0])
    return sorted(name for name, checksum in checksums[0].items() if checksums[1].get(name) != checksum)
