"""The engine's files: Pyodide from npm, libraries from PyPI, and this package, all compiled."""

import gzip
import io
import json
import shutil
import subprocess
import sys
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile, ZipInfo

from assets import Assets
from package import copy_package
from treedrill.bank.bundled import TEMPLATES
from treedrill.errors import InputError

PYODIDE = "314.0.8"
_PYTHON, _PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
# Each is fetched in the version that is installed here, so both draw the same problems.
_LIBRARIES = ("charset-normalizer", "jinja2", "markdown-it-py", "mdurl", "mpmath", "sympy")
# It has no wheel for the browser, and runs without its compiled part.
_WITHOUT_ITS_C = "markupsafe"
# Of these folders and modules, only what was imported during the build is published.
_NOT_NEEDED = {
    *("tests", "benchmarks", "bin", "testing", "parsing", "plotting", "codegen", "physics"),
    *("stats", "crypto", "holonomic", "diffgeom", "liealgebras", "categories", "vector"),
    *("combinatorics", "unittest", "multiprocessing", "_pyrepl", "xmlrpc", "pdb", "pydoc"),
}
_HERE = Path(__file__).parent


def add_runtime(quizzes: bytes, assets: Assets) -> dict[str, Any]:
    """Returns the files' addresses, for the worker. Call it after problems have been drawn here."""
    with TemporaryDirectory() as folder:
        work = Path(folder)
        home, libraries = work / "home", work / "libraries"
        _run("npm", "install", "--prefix", work, "--ignore-scripts", f"pyodide@{PYODIDE}")
        pyodide = work / "node_modules" / "pyodide"
        in_browser = ("--platform", _PLATFORM, "--python-version", _PYTHON)
        _install(libraries, _LIBRARIES, *in_browser)
        _install(libraries, [_WITHOUT_ITS_C])
        # Compiled code cannot be imported from an archive, so this goes beside the package.
        _install(home, ["msgspec"], *in_browser)
        copy_package(home)
        (home / "quizzes.json").write_bytes(quizzes)
        shutil.unpack_archive(pyodide / "python_stdlib.zip", work / "standard")
        (work / "used.json").write_text(json.dumps(sorted(sys.modules)), "utf-8")
        _run("node", _HERE / "compile.mjs", work, _HERE / "compile.py")

        large = {
            "wasm": (pyodide / "pyodide.asm.wasm").read_bytes(),
            "standard": _archive(_modules(work / "standard")),
            "libraries": _archive(_modules(libraries)),
            "home": _archive(_files(home)),
        }
        # Plain hosts compress nothing, and treat a name that ends in .gz or .mjs in odd ways.
        small = {name: gzip.compress(content, 8, mtime=0) for name, content in large.items()}
        lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
        return {
            "archives": {name: assets.add(f"{name}.bin", data) for name, data in small.items()},
            "bytes": sum(map(len, small.values())),
            "loader": assets.add("pyodide.js", (pyodide / "pyodide.mjs").read_bytes()),
            "module": assets.add("python.js", (pyodide / "pyodide.asm.mjs").read_bytes()),
            "lock": {"info": lock["info"], "packages": {}},
            "licenses": assets.add("licenses.txt", _licenses(work)),
        }


def _run(program: str, *arguments: str | Path) -> None:
    if not (found := shutil.which(program)):
        raise InputError(f"Building the site needs {program}, which comes with Node.js.")
    subprocess.run([found, *arguments], check=True, capture_output=True, text=True)


def _install(target: Path, names: tuple[str, ...] | list[str], *options: str) -> None:
    plainly = ("--no-deps", "--no-compile", "--only-binary", ":all:", "--disable-pip-version-check")
    pinned = (f"{name}=={version(name)}" for name in names)
    _run(sys.executable, "-m", "pip", "install", "--target", target, *plainly, *options, *pinned)


def _files(folder: Path) -> dict[str, Path]:
    """By their names in an archive."""
    return {
        path.relative_to(folder).as_posix(): path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
    }


def _modules(folder: Path) -> dict[str, Path]:
    """Those that were imported are compiled. The others are there in case a rare draw needs one."""
    return {
        name: path
        for name, path in _files(folder).items()
        if path.suffix == ".pyc"
        or (path.suffix == ".py" and _NOT_NEEDED.isdisjoint(name.removesuffix(".py").split("/")))
    }


def _archive(files: Mapping[str, Path]) -> bytes:
    """Undated, so that it changes only with its contents; and stored, so that imports are quick."""
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, path in files.items():
            archive.writestr(ZipInfo(name), path.read_bytes())
    return buffer.getvalue()


def _licenses(work: Path) -> str:
    about = json.loads((work / "node_modules/pyodide/package.json").read_bytes())
    notices = {
        "treedrill": (_HERE.parent / "LICENSE").read_text("utf-8"),
        f"Pyodide {PYODIDE}": f"{about['license']}. Source: {about['homepage']}\n"
        "It includes CPython, under the Python Software Foundation License.",
        "The fonts": (TEMPLATES / "fonts/OFL.txt").read_text("utf-8"),
    }
    for info in sorted(work.glob("*/*.dist-info")):
        texts = (path.read_text("utf-8") for path in sorted(info.rglob("LICENSE*")))
        notices[info.stem] = "\n".join(texts)
    return "\n\n".join(f"==== {name} ====\n\n{text}" for name, text in notices.items())
