"""What a user can say about a file, where the reader would otherwise guess."""

from typing import Literal

from msgspec import Struct


class Reading(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Each field is the option of the same name. Left empty, it is worked out from the file.

    encoding: the code page of a text file that is not Unicode.
    header: the names of the columns, for a table that has no row of them.
    decimal_mark: whether 1.234 and 1,234 have a decimal point or a decimal comma.
    sheet: the name of a workbook's sheet.
    all_rows: whether rows that look like totals, or like no student, are kept.
    keep_case: whether Yes and yes are two labels.
    keep_na: whether NA, null and the like are labels, in a column of labels.
    """

    encoding: str = ""
    header: tuple[str, ...] = ()
    decimal_mark: Literal["", "point", "comma"] = ""
    sheet: str = ""
    all_rows: bool = False
    keep_case: bool = False
    keep_na: bool = False


AS_FOUND = Reading()
