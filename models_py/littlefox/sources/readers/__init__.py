"""Reading files into Arrow batches and raw tables."""
