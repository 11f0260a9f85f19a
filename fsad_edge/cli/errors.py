"""How commands fail."""

from collections.abc import Iterator
from contextlib import contextmanager

import click


class Failure(click.ClickException):
    """Exits with 2, since 1 means that a face is not live."""

    exit_code = 2


@contextmanager
def needing_extra(name: str) -> Iterator[None]:
    """Turns a failed import into the command that installs what is missing."""
    try:
        yield
    except ImportError as error:
        raise Failure(
            f'this needs the {name} extra ({error}): in the checkout, pip install ".[{name}]"'
        ) from error
