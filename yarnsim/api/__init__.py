"""The commands, as functions. Options have the names of the command line's."""
