"""Whether the errors already in the records could have produced each finding. docs/bias-analysis.md has the method."""
