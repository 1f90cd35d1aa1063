import pytest

from reinflect.cli.flags import with_flags
from reinflect.cli.main import app


@pytest.mark.parametrize(
    ("library", "command_line"),
    [
        ("Pass `force=True` to replace it", "Pass --force to replace it"),
        ('Use `device="cpu"`', "Use --device cpu"),
        ("Name one with `language`", "Name one with --lang"),
        ("`report_on` is test or dev", "--report-on is test or dev"),
        ("the lemma `walk` is new", "the lemma `walk` is new"),
    ],
)
def test_the_command_line_speaks_of_flags(library, command_line):
    assert with_flags(library, app) == command_line
