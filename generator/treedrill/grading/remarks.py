"""What a run has to say about its rows: faults, which stop it, and notes, which do not."""

from collections import defaultdict
from collections.abc import Sequence

from treedrill.errors import InputError
from treedrill.grading.responses import Form, Row

MAX_FAULTS = 200
_NAMES_SHOWN = 20


class Remarks:
    def __init__(self, forms: Sequence[Form]) -> None:
        self._forms = forms
        self._faults: dict[str, tuple[int, int]] = {}
        self._notes: dict[str, list[str]] = defaultdict(list)

    def fault(self, where: Row | Form, message: str) -> None:
        form, at = (where.form, where.at) if isinstance(where, Row) else (where, -1)
        self._faults.setdefault(message, (self._forms.index(form), at))

    def missing(self, row: Row, id: str, student: str) -> None:
        """No file that has this student has a column for the part."""
        holders = [form.sheet.source for form in self._forms if id in form.parts]
        if holders:
            self.fault(row, f"{holders[0]}: there is no row for {student}, so none for part {id}.")
        else:
            self.fault(row.form, f"{row.form.sheet.source}: there is no column for part {id}.")

    def note(self, what: str, who: str) -> None:
        self._notes[what].append(who)

    def stop_at_faults(self) -> None:
        """All the faults in one error, in the order of the files and their rows."""
        faults = sorted(self._faults, key=self._faults.__getitem__)
        if len(faults) == 1:
            raise InputError(faults[0])
        if faults:
            source = self._forms[0].sheet.source if len(self._forms) == 1 else ""
            count = f"more than {MAX_FAULTS}" if len(faults) > MAX_FAULTS else len(faults)
            head = f"{source or 'The responses'}: {count} things to correct, so nothing was marked."
            lines = (f"  {fault.removeprefix(source).lstrip(',: ')}" for fault in faults)
            raise InputError("\n".join([head, *list(lines)[:MAX_FAULTS]]))

    @property
    def notes(self) -> list[str]:
        of_files = [note for form in self._forms for note in form.sheet.notes]
        return of_files + [listing(what, who) for what, who in self._notes.items()]


def listing(what: str, who: Sequence[str], shown: int = _NAMES_SHOWN) -> str:
    more = f"; and {len(who) - shown} more" if len(who) > shown else ""
    return f"{what}: {'; '.join(who[:shown])}{more}."
