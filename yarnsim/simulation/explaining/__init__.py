"""Gathers the facts behind `why` and `check` by asking the scheduler's own rules. Nothing here changes an event."""
