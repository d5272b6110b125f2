import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def public_data():
    """A function from a file's name to its path in the folder of public data; it skips the test if that is absent."""
    folder = Path(os.environ.get("DROP_MULTISPAN_DATA", Path(__file__).parents[2] / "shared" / "data"))

    def find(name):
        if not (folder / name).exists():
            pytest.skip(f"{name} is not in the folder named by DROP_MULTISPAN_DATA")
        return folder / name

    return find
