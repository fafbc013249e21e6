"""The views that a person steers by keyboard."""
