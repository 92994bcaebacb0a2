"""Each command's result, as text for people."""
