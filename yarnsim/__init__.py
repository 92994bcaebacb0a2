"""yarnsim: Hadoop YARN's fair scheduler, emulated."""
