# The noise study on synthetic data, as `littlefox demo` runs it.
study: noise
source: {format: demo}
