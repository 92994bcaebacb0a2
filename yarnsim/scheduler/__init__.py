"""The ResourceManager's side: who gets which container. It is told the time and never reads a clock."""
