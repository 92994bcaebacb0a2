"""Scientific workflows: Pegasus DAX and WfFormat. Each file becomes one job, with a stage per task."""
