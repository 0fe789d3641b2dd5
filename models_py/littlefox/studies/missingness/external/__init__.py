"""The audit of models that littlefox did not train: Python callables, and files of predictions."""
