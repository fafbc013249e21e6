"""The transport to an OpenAI-compatible server: all that is particular to HTTP."""
