"""Why an app waits, why a heartbeat went as it did, and why capacity sat idle."""
