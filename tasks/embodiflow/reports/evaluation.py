"""`evaluate` as a person reads it in a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from embodiflow.reports.cards import label
from embodiflow.reports.terminal import table

Row = Mapping[str, Any]

SHOWN = 30


def scores(rows: Sequence[Row]) -> None:
    keys = list(rows[0])[1 : list(rows[0]).index("interval")]

    def cells(figures: Row) -> list[object]:
        main, *others = (f"{figures[key]:.1f}" if key in figures else "" for key in keys)
        return [figures["examples"], main, "{:.1f} to {:.1f}".format(*figures["interval"]), *others]

    header = ("examples", label(keys[0]), "95% interval", *map(label, keys[1:]))
    table(("model", *header), ([row["model"], *cells(row)] for row in rows))
    if values := list(rows[0]["slices"]):
        print()
        sliced = ((value, row) for value in values for row in rows)
        table(
            ("slice", "model", *header),
            ([v or "(empty)", row["model"], *cells(row["slices"][v])] for v, row in sliced),
        )
    for row in rows:
        if row["trained"]:
            print(f"\n{row['model']} trained on {row['trained']} of these, which flatters it.")
    for row in rows[1:]:
        if "unlike" in row:
            print(f"\n{row['model']} cannot be compared with {rows[0]['model']}: {row['unlike']}.")
        else:
            _differences(row, rows[0]["model"])


def _differences(row: Row, first: str) -> None:
    differing, (low, high) = row["differences"], row["gain_interval"]
    print(
        f"\n{row['model']} against {first}: {row['gain']:+.1f} ({low:+.1f} to {high:+.1f}). "
        f"Answers that differ: {len(differing)}"
    )
    if differing:
        columns = ("example", "expected", "first", "answer")
        shown = ([each[column] for column in columns] for each in differing[:SHOWN])
        table(("example", "expected", first, row["model"]), shown)
    if len(differing) > SHOWN:
        print(f"and {len(differing) - SHOWN} more, which --json lists")
