"""Readers of the traces that other systems write, a module each, and the pieces that they share."""
