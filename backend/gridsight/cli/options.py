"""Arguments that several commands share."""

from typing import Annotated

import typer

File = Annotated[str, typer.Argument(metavar="FILE", help="An experiment file, a preset's name or a link.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print every result as JSON, in place of the tables.")]
