"""What both studies share for fitting models: the estimator protocol, the fit cache and result schemas."""
