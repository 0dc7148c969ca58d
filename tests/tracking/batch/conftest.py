import psutil
import pytest

from tests.tracking.batch.studies import SCENES, Film


@pytest.fixture(scope="session")
def films(tmp_path_factory):
    folder = tmp_path_factory.mktemp("films é 蟻")
    return {name: Film(folder, name) for name in SCENES}


@pytest.fixture(autouse=True)
def no_leaked_workers():
    before = set(psutil.Process().children())
    yield
    assert not set(psutil.Process().children()) - before
