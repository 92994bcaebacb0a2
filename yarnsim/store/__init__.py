"""Runs and queue files, kept in a database."""
