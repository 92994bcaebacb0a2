"""The master that follows each task, and the guides that add features to it."""
