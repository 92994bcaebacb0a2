"""Finds what Hadoop would refuse or drop in a queue file, and settings that defeat themselves."""
