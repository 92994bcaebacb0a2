"""Workflows: what a task costs on a node, HEFT's plan, and how that plan steers a running app."""
