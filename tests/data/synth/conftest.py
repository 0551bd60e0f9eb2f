import pytest

from tf_textdet.data.synth import SyntheticTextGenerator


@pytest.fixture(scope="session")
def generator():
    return SyntheticTextGenerator.from_builtin()


@pytest.fixture(scope="session")
def script(generator):
    """The built-in Latin script."""
    return generator.scripts[0]


@pytest.fixture(scope="session")
def font(script):
    """Pillow's default font."""
    return script.fonts.fonts[0]


@pytest.fixture
def font_path(font, tmp_path):
    """A file with Pillow's default font."""
    path = tmp_path / "font.otf"
    path.write_bytes(font.get_face(9).font_bytes)
    return path
