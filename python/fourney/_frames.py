"""Tables for pandas, which is optional."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

NUMBERS = ("game", "pair", "plies")
MOVE_LISTS = ("opening", "moves")


def of_records(records: list[dict[str, Any]]) -> DataFrame:
    """A row for each record, with a column such as `time.mean_us` for a nested key."""
    frame: DataFrame = _pandas().json_normalize(records)
    return frame


def of_games(csv: str) -> DataFrame:
    """The program's CSV of games, without what it does for a spreadsheet's sake."""
    pandas = _pandas()
    frame: DataFrame = pandas.read_csv(io.StringIO(csv), dtype=str, na_filter=False)
    for name in frame.columns:
        column = frame[name].str.replace(r"^'(?=\s*[=+@-])", "", regex=True)
        if name in MOVE_LISTS:
            is_spaced = column.str.fullmatch(r"\S( \S)*")
            column = column.mask(is_spaced, column.str.replace(" ", ""))
        frame[name] = pandas.to_numeric(column) if name in NUMBERS else column
    return frame


def _pandas() -> Any:
    try:
        import pandas
    except ImportError as error:
        raise ImportError("a frame needs pandas: `pip install pandas`") from error
    return pandas
