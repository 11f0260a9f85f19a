"""How commands fail."""

import click


class Failure(click.ClickException):
    """Exits with 2, since 1 means that a face is not live."""

    exit_code = 2
