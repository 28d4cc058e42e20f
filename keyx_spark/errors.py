"""Errors meant for users. Each message names the cause and the remedy."""


class KeyxError(Exception):
    """Base of every error that the command line prints without a traceback."""

    exit_code = 1


class RunError(KeyxError):
    """The job could not finish, though its settings and data may be fine."""

    exit_code = 1


class UsageError(KeyxError, ValueError):
    """A wrong flag, setting or path, or a missing prerequisite."""

    exit_code = 2


class DataError(KeyxError, ValueError):
    """A corpus, word list, model or index that cannot be used as it is."""

    exit_code = 3
