import doctest
import re
from pathlib import Path


def test_the_examples_of_the_python_page_print_what_it_shows():
    page = (Path(__file__).parent.parent / "docs/python.md").read_text("utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, {}, "page", None, 0))
    assert result.attempted and not result.failed
