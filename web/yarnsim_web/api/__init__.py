"""The JSON API. The pages use nothing else."""
