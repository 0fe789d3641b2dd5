"""Synthetic data, which the dbt project generates in SQL."""

from dataclasses import replace

from littlefox.sources.source_format import SourceFormat

FORMAT = SourceFormat(name="demo", title="Synthetic demo data", is_synthetic=True)
ICU_FORMAT = replace(FORMAT, default_settings={"window_hours": "all", "bootstrap_replicates": 1000})
