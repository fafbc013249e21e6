"""Writing to a terminal or a pipe, and asking at one."""
