"""A problem type's module, loaded by its id."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from treedrill.authoring.givens import Givens, typed
from treedrill.authoring.settings import BaseLevel, Settings
from treedrill.authoring.solution import Solution
from treedrill.authoring.stream import Stream
from treedrill.bank.catalogue import DIFFICULTIES, Description, describe, type_files
from treedrill.bank.search import bank_files, per_bank
from treedrill.errors import InputError


@dataclass(frozen=True)
class ProblemType:
    """`script` makes what words a problem, if that is not the type's template."""

    id: str
    description: Description
    given: type[Givens]
    levels: dict[str, BaseLevel]
    draw: Callable[[Stream, Settings[Any]], Givens]
    solve: Callable[[Any], Solution]
    script: Callable[[Givens, Solution, str], Any] | None = None


@per_bank
def problem_type(type_id: str) -> ProblemType:
    description = describe(type_id)
    own = {path.stem: path for path in bank_files("types", "py")}.get(type_id)
    try:
        name = f"treedrill.problems.{type_id.replace('-', '_')}"
        module = _run(name, own) if own else import_module(name)
        shape = getattr(module, "Level", BaseLevel)
        place = type_files()[type_id]
        levels: dict[str, BaseLevel] = {
            level: typed(getattr(description, level), shape, f"{place}, {level}")
            for level in DIFFICULTIES
        }
        return ProblemType(type_id, description, module.Given, levels, module.draw, module.solve)
    except InputError:
        raise
    except Exception as error:
        place = own or type_files()[type_id].with_suffix(".py")
        raise InputError(f"{place}: cannot load this problem type: {error}") from error


def _run(name: str, path: Path) -> ModuleType:
    spec = spec_from_file_location(f"{name}_of_bank", path)
    assert spec and spec.loader
    # msgspec looks a class's annotations up through sys.modules.
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
