"""Gathers what `ingest` is given: files, folders, standard input, links, tracks and chapters."""
