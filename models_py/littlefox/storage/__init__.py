"""The warehouse engines and the state store."""
