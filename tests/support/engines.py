"""Small studies that use every model, and comparing their tables between engines."""

import pandas as pd

SETTINGS = {
    "noise": {
        "source": {"format": "demo", "people": 1500, "diagnoses_per_person": 10},
        "noise": {
            "mechanisms": ["ncar", "nar", "nnar", "undercoding", "false_positives", "miscoding", "outcome"],
            "rates": [0.1],
            "replicates": 1,
        },
        "models": ["logistic"],
    },
    "missingness": {
        "source": {"format": "demo", "stays": 200},
        "split": {"train": ["b"]},
        "shift": {"rates": [0.2]},
        "tasks": ["sepsis_hourly"],
        "models": ["gru", "xgboost"],
        "inputs": ["values+mask"],
        "gru": {"max_epochs": 1, "hidden_size": 4},
        "bootstrap_replicates": 100,
    },
}


def assert_same_rows(expected, actual, name, tolerance=1e-9):
    assert list(actual.columns) == list(expected.columns), name
    doubles = list(expected.select_dtypes("float").columns)
    exact = [column for column in expected.columns if column not in doubles]
    expected, actual = (rows.sort_values(exact + doubles, ignore_index=True) for rows in (expected, actual))
    pd.testing.assert_frame_equal(actual[exact], expected[exact], check_exact=True, check_dtype=False, obj=name)
    pd.testing.assert_frame_equal(
        actual[doubles], expected[doubles], rtol=tolerance, atol=tolerance, check_dtype=False, obj=name
    )


def assert_same_marts(expected, actual, subtests):
    marts = expected.list_tables("marts")
    assert len(marts) > 10 and actual.list_tables("marts") == marts
    for mart in marts:
        with subtests.test(mart):
            assert_same_rows(
                *(engine.query_frame(f"select * from marts.{mart}") for engine in (expected, actual)), mart
            )
