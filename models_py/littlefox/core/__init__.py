"""Errors, hashing, paths and logging, shared by every layer."""
