# The protocol of Khademi et al. 2025 on NHDS 2010, for docs/reproduction-noise.md. Its design is for reproducing the
# paper only: it leaves cases ten years older than controls. studies/nhds.yml is the study to copy.
study: noise
source: {format: nhds, path: ../data/nhds2010}
small_count: 0
cohort: {design: paper}
noise:
  mechanisms: [ncar, nar, nnar]
  rates: [0.05, 0.1, 0.15, 0.2, 0.25, 0.3]
  replicates: 5
