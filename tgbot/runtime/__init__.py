"""The running process: supervision, HTTP, metrics and logs."""
