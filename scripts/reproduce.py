"""Run both papers' protocols on the public data in a folder, fetching what is absent, and rewrite the docs' tables.

Usage: python -m scripts.reproduce DATA
"""

import sys
from pathlib import Path

from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import read_study
from littlefox.sources.download import fetch_data_set
from scripts import reproduction_missingness, reproduction_noise

STUDIES = Path(__file__).parents[1] / "studies"
NOISE = STUDIES / "nhds_paper.yml"
MISSINGNESS = [STUDIES / f"physionet{year}_{kind}.yml" for kind in ("paper", "best") for year in (2012, 2019)]


def run(file: Path, data: Path) -> None:
    study = read_study(file)
    assert study.source.path
    study.source.path = fetch_data_set(study.source.path.name, data).resolve()
    run_study(study)
    print(study.report_path)


if __name__ == "__main__":
    for file in (NOISE, *MISSINGNESS):
        run(file, Path(sys.argv[1]))
    reproduction_noise.main(NOISE)
    reproduction_missingness.main([str(file) for file in MISSINGNESS])
