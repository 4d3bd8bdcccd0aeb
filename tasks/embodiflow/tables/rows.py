"""What the rows of every format have in common."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from embodiflow.errors import EmbodiflowError

MAX_BYTES = 100 * 2**20

Header = str | tuple[str, ...] | None  # A column that has to be there, or several of which one has.
Row = dict[str, Any] | EmbodiflowError  # The cells by column, or the reason that there are none.
Rows = Iterator[tuple[str, Row]]  # Each with its place, such as "line 3".

_INDEX = re.compile(r"|Unnamed: \d+(\.\d+)?|__index_level_\d+__")  # What pandas calls its index.


def wanted(header: Header) -> tuple[str, ...]:
    return (header,) if isinstance(header, str) else header or ()


def is_header(cells: Iterable[object], header: Header) -> bool:
    names = {str(cell).strip().lower() for cell in cells if cell is not None} - {""}
    return any(name.lower() in names for name in wanted(header)) if header else bool(names)


def no_header(header: Header) -> EmbodiflowError:
    return EmbodiflowError(f"there is no header with a column called {' or '.join(wanted(header))}")


def column_names(cells: Iterable[object], where: str) -> list[str]:
    names = ["" if cell is None else str(cell).strip() for cell in cells]
    for name, count in Counter(filter(None, map(str.lower, names))).items():
        if count > 1:
            raise EmbodiflowError(f"{where}: there are two columns called {name}")
    return names


def is_data(cells: Sequence[object], columns: Sequence[str]) -> bool:
    """Whether a line is neither empty nor the header again, as in files that were joined."""
    texts = ["" if cell is None else str(cell).lower() for cell in cells]
    return any(texts) and texts != [name.lower() for name in columns]


def as_row(cells: object) -> Row:
    """The cells of the named columns. NaN, which pandas writes for a gap, is `None`."""
    if not isinstance(cells, Mapping):
        return EmbodiflowError("a row has to be an object that names its columns")
    named = ((key.strip(), value) for key, value in cells.items())
    return {k: None if v != v else v for k, v in named if not _INDEX.fullmatch(k)}
