"""The report: one self-contained report.html, with its figures and tables as files beside it."""
