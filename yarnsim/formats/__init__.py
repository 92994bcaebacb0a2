"""Outside formats, each read into the model or written from it."""
