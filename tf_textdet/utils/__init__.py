"""Utilities that depend on no other package: logging, imports, files and CPU features."""
