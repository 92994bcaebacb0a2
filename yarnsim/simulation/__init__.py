"""The world around the scheduler: the clock, node heartbeats and application masters."""
