import pytest

from bm_gui.files.load import load


@pytest.fixture(scope="session")
def opened(tmp_path_factory):
    """Loads a file of this name and content."""
    folder = tmp_path_factory.mktemp("files")

    def open_file(name, content, **options):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return load(folder / name, **options)

    return open_file
