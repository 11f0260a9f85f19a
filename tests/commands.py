from click.testing import CliRunner

from fsad_edge.cli import main


def fsad(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def check_in_worker(detector, frame, results):
    """Here, since a spawned worker cannot import a test's module."""
    results.put([detector.check(frame).live_score for _ in range(20)])
