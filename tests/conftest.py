import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of public instances, which are not part of the project."""
    if "BM_GUI_DATA" not in os.environ:
        pytest.skip("BM_GUI_DATA does not name the folder of public instances")
    return Path(os.environ["BM_GUI_DATA"])
