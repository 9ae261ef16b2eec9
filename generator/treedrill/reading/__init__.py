"""The one reader of table files: data, rosters and responses, as CSV, TSV or xlsx."""

from treedrill.reading.columns import Column
from treedrill.reading.sheet import Sheet, read_sheet

__all__ = ["Column", "Sheet", "read_sheet"]
