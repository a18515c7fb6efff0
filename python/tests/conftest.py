from functools import partial

import pytest

import cycle_enum


def pytest_addoption(parser):
    parser.addoption("--backend", default="auto", help="where the graphs are built, such as cuda")


@pytest.fixture(scope="session")
def backend(request):
    return request.config.getoption("--backend")


@pytest.fixture(scope="session")
def Graph(backend):
    """cycle_enum.Graph on the chosen backend."""
    return partial(cycle_enum.Graph, backend=backend)
