"""Records built by hand, so that these tests do not change with the problem types."""

import pytest

from tests.scanning.pile import STUDENTS, printed


@pytest.fixture(scope="session")
def named(tmp_path_factory):
    """Three students who share one version."""
    return printed(tmp_path_factory.mktemp("named"), students=STUDENTS)


@pytest.fixture(scope="session")
def unnamed(tmp_path_factory):
    """One version, whose sheet runs to two pages."""
    return printed(tmp_path_factory.mktemp("unnamed"), numbers=12)
