"""Keeping two runs on one set of warehouse schemas apart.

Stage fingerprints are stored in the output directory, and describe the warehouse only while no other output directory
has written to it. So each run leaves a token in both places, and a differing token invalidates every stage.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from uuid import uuid4

from littlefox.config import Study
from littlefox.core.errors import InputError
from littlefox.storage.connections import open_external_engine
from littlefox.storage.state import open_state

_OWNER = "owner"


def is_schema_owner(study: Study, read_only: bool = False) -> bool:
    if not study.dbt:
        return True
    with open_external_engine(study, read_only=True) as engine, open_state(study, read_only) as state:
        if _OWNER not in engine.list_tables("meta"):
            return False
        tokens = engine.query_arrow("select token from meta.owner")[0].to_pylist()
        return tokens == [state.get_fingerprints().get(_OWNER)]


def check_schema_owner(study: Study) -> None:
    if not is_schema_owner(study):
        raise InputError("another littlefox run has taken over this study's schemas; set another `dbt.schema_prefix`")


@contextmanager
def claim_schemas(study: Study) -> Iterator[None]:
    with ExitStack() as resources:
        if study.dbt:
            import pyarrow as pa

            with ExitStack() as connection:
                engine = connection.enter_context(open_external_engine(study))
                # DuckDB locks its whole file, which dbt could then not open.
                if engine.dialect != "duckdb":
                    resources.push(connection.pop_all())
                    resources.enter_context(engine.lock_schemas())
            if not is_schema_owner(study):
                token = uuid4().hex
                with open_external_engine(study) as engine, open_state(study) as state:
                    state.delete_fingerprints(list(state.get_fingerprints()))
                    engine.write_table("meta", _OWNER, pa.table({"token": [token]}))
                    state.save_fingerprint(_OWNER, token)
        yield
