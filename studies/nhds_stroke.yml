# Does atrial fibrillation relate to stroke, and could miscoding explain it? docs/tutorial.md explains each line.
study: noise
source: {format: nhds, path: ../data/nhds2010}
cohort: {outcome: code_lists/ischaemic_stroke.csv}
features: code_lists/stroke_risk_factors.csv
exposures: [af]
covariates: [hypertension, diabetes, heart_failure, race]
subgroups: [sex, age]
small_count: 0
