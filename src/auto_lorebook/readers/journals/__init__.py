"""Foundry VTT's journals, as Markdown for the reader and the importer alike."""
