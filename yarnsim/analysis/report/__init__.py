"""One self-contained page about a run, a comparison, a sweep or a search, to send to a colleague."""
