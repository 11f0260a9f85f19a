from click.testing import CliRunner

from fsad_edge.cli import main


def fsad(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
