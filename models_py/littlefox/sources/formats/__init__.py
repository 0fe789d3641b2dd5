"""The registry of source formats, by study and name. `littlefox init` tries them in this order."""

from littlefox.sources.formats import (
    dbt,
    demo,
    eicu,
    flat,
    flat_icu,
    meds,
    nhds,
    omop,
    omop_icu,
    physionet2012,
    physionet2019,
    synpuf,
)
from littlefox.sources.source_format import SourceFormat


def _index_formats(*formats: SourceFormat) -> dict[str, SourceFormat]:
    return {source_format.name: source_format for source_format in formats}


FORMATS = {
    "missingness": _index_formats(
        demo.ICU_FORMAT,
        physionet2012.FORMAT,
        physionet2019.FORMAT,
        eicu.FORMAT,
        meds.ICU_FORMAT,
        omop_icu.FORMAT,
        flat_icu.FORMAT,
        dbt.FORMAT,
    ),
    "noise": _index_formats(demo.FORMAT, nhds.FORMAT, synpuf.FORMAT, omop.FORMAT, meds.FORMAT, flat.FORMAT, dbt.FORMAT),
}
