import pytest

from tests.support.diffs import write_project
from tests.support.git import commit_all


@pytest.fixture
def project():
    write_project()
    commit_all()
