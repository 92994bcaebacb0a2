"""Finding the smallest change of settings that meets some goals."""
