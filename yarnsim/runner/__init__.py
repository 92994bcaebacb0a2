"""Run processes and their supervisor."""
