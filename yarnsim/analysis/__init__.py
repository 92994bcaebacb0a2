"""Answers worked out from runs."""
