"""The one reader of table files: data, rosters and responses, as text or as workbooks."""

from treedrill.reading.columns import Column
from treedrill.reading.options import AS_FOUND, Reading
from treedrill.reading.sheet import Sheet, read_sheet

__all__ = ["AS_FOUND", "Column", "Reading", "Sheet", "read_sheet"]
