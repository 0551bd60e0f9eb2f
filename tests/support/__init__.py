"""Helpers, scripts and the stub server that several test modules use."""
