"""How often the demo with no planted effect gives a finding, over 20 seeds: python -m benchmarks.null_verdicts"""

import tempfile
from pathlib import Path

import pandas as pd

from littlefox.pipeline.runner import run_study
from littlefox.pipeline.settings import parse_study
from littlefox.storage.duckdb import open_duckdb
from littlefox.storage.state import StateStore
from littlefox.studies.noise.results import compute_results

SETTINGS = {
    "study": "noise",
    "source": {"format": "demo", "planted_effects": False},
    "noise": {"mechanisms": ["nnar"], "rates": [0.05], "replicates": 1},
    "models": ["logistic"],
    "analyses": ["findings"],
}


def run_seed(seed: int, directory: Path) -> dict[str, float]:
    study = parse_study(SETTINGS | {"seed": seed}, directory / "null.yml")
    run_study(study, "build")
    with open_duckdb(study) as engine:
        tables = compute_results(study, engine, StateStore(engine))
    findings = tables["findings"].query("verdict != 'not_estimable'")
    [auroc] = tables["noise_metrics"].query("variant_id == 'clean' and scored_on == 'clean' and metric == 'auroc'")[
        "value"
    ]
    counts = {verdict: (findings["verdict"] == verdict).sum() for verdict in ("robust", "fragile")}
    return counts | {"blocks": len(findings), "p_below_0.05": (findings["p_value"] < 0.05).sum(), "auroc": auroc}


def main() -> None:
    rows = []
    with tempfile.TemporaryDirectory() as directory:
        for seed in range(1, 21):
            rows.append(run_seed(seed, Path(directory)))
            print(f"seed {seed}:", ", ".join(f"{name} {value:.3g}" for name, value in rows[-1].items()), flush=True)
    seeds = pd.DataFrame(rows)
    print(f"No robust block in {(seeds['robust'] == 0).sum()} of {len(seeds)} seeds.")
    print(f"p is below 0.05 for {seeds['p_below_0.05'].sum() / seeds['blocks'].sum():.1%} of blocks.")
    print(f"The mean AUROC is {seeds['auroc'].mean():.3f}.")


if __name__ == "__main__":
    main()
