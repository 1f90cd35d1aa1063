"""What every HTML page shares: one file that needs no network, with tables to sort, copy and print."""

from collections.abc import Mapping, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from reinflect.report import palette
from reinflect.report.formats import html
from reinflect.report.formats.choices import FORMATS
from reinflect.report.tables import Table


def render(template: str, **content: Any) -> str:
    """Fill a template that extends shell.html."""
    environment = Environment(
        loader=PackageLoader("reinflect.report"), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    environment.globals.update(
        formats=FORMATS.values(),
        palette=palette,
        # Styles and scripts are no templates, and parsing them as such would only take time.
        source=lambda name: Markup(PackageLoader("reinflect.report").get_source(environment, name)[0]),
    )
    environment.filters["html"] = lambda table: Markup(html.table(table))
    return environment.get_template(template).render(content)


def tables_page(
    title: str, tables: Sequence[Table], images: Mapping[str, str] | None = None, remarks: Sequence[str] = ()
) -> str:
    """`images` maps the name of each picture beside the page to its description."""
    return render("tables.html", title=title, tables=tables, images=images or {}, remarks=remarks)
