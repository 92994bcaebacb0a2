"""Workloads and scripts to start from. NAME.queues.yaml is the queue file of NAME.yaml."""
