# The missingness study on synthetic data, as `littlefox demo` runs it.
study: missingness
source: {format: demo}
