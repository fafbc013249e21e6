"""Serves one view of a wiki to other programs, over the Model Context Protocol."""
