"""A run as CSV files, written while it is played."""
