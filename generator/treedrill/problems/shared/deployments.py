"""Stories of a tree that predicts a rare event at a stated moment."""

from typing import Annotated

from msgspec import Meta

from treedrill.authoring import Data
from treedrill.authoring.givens import typed
from treedrill.bank.search import bank_files, per_bank
from treedrill.files.toml import read_toml


class Deployment(Data, frozen=True):
    """The bundled file in `problem_bank/deployments/` says what each field is for."""

    story: str
    noun: str
    nouns: str
    event: str
    classes: tuple[str, str]
    moment: str
    unit: str
    windows: Annotated[tuple[Annotated[int, Meta(ge=8, le=60)], ...], Meta(min_length=1)]
    slicer: str
    slices: Annotated[tuple[str, ...], Meta(min_length=4)]
    before: Annotated[tuple[str, ...], Meta(min_length=1)]
    after: Annotated[tuple[str, ...], Meta(min_length=1)]
    either: Annotated[tuple[str, ...], Meta(min_length=6)]
    totals: Annotated[tuple[str, ...], Meta(min_length=7)]


@per_bank
def deployments() -> tuple[Deployment, ...]:
    found = {
        name: typed(entry, Deployment, f"{path}, {name}")
        for path in bank_files("deployments")
        for name, entry in read_toml(path).items()
    }
    return tuple(found[name] for name in sorted(found))
