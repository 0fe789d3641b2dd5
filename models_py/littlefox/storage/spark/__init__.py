"""The Spark engines: a local session, and a cluster over Spark Connect."""

import warnings

# Great Expectations imports PySpark wherever it is installed, so every study would print this.
warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")
