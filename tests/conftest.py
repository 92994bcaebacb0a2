import signal

pytest_plugins = ["support.databases"]

# A shell starts background jobs with Ctrl-C ignored. The commands under test would inherit that.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)
