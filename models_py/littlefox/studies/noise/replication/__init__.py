"""The replication of Khademi et al. 2025: classifiers fitted to every variant, and their impact scores."""
