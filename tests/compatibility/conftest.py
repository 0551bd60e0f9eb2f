collect_ignore = ["write_archive.py"]  # A script; --doctest-modules would import Keras with it.
