"""Errors that the user can act on. A message is one line, and never holds an id or a row's values."""


class LittlefoxError(Exception):
    exit_status = 2


class InputError(LittlefoxError):
    """Invalid settings or unreadable input."""


class CheckError(LittlefoxError):
    """The data failed a check."""

    exit_status = 1


class WarehouseError(InputError):
    """The connection to the warehouse failed, or a permission was denied."""


class QueryError(InputError):
    """An external engine rejected a query. The message is free of row values."""


class MissingRelationError(LookupError):
    """The code named a relation that the warehouse does not have."""
