"""One build of the site, with an instructor's bank, and a plain host for it."""

import os
import shutil
import subprocess
import sys
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests.chromium import missing
from tests.practice.conftest import axe, small  # noqa: F401

ROOT = Path(__file__).parents[2]
PREFIX = "/~someone/a course/"


@pytest.fixture(scope="session")
def bank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bank") / "course"
    shutil.copytree(Path(__file__).parent / "course", folder)
    command = [sys.executable, "-m", "treedrill", "new", "type", "leaf-mean", "--out", folder]
    subprocess.run(command, check=True)
    return folder


@pytest.fixture(scope="session")
def built(bank, tmp_path_factory):
    """While you work on the tests, $BUILT_SITE names a folder in which the build is kept."""
    out = Path(os.environ.get("BUILT_SITE") or tmp_path_factory.mktemp("site"))
    if not shutil.which("npm"):
        missing("npm")
    if not (out / "index.html").exists():
        courses = ["--course", "srm", "--course", "ml-midterm", "--course", bank / "unit.toml"]
        build = [sys.executable, ROOT / "web/build.py", out, "--bank", bank, *courses]
        subprocess.run(build, check=True)
    return out


class Host:
    """Serves `folder` under a path. It answers 404 for a name that holds `broken`."""

    def __init__(self, folder):
        self.folder, self.broken = folder, None
        host = self

        class Handler(SimpleHTTPRequestHandler):
            def translate_path(self, path):
                self.directory = str(host.folder)
                inside = path.replace("%20", " ")
                if not inside.startswith(PREFIX) or (host.broken and host.broken in path):
                    return str(host.folder / "nothing")
                return super().translate_path(inside.removeprefix(PREFIX[:-1]))

            def end_headers(self):
                # So that only the site's own copy can serve it once the host is gone.
                self.send_header("Cache-Control", "no-store")
                super().end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}{PREFIX.replace(' ', '%20')}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


@pytest.fixture
def host(built):
    """Each has a port of its own, and so starts with nothing stored in any browser."""
    served = Host(built)
    yield served
    served.stop()
