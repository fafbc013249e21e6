"""The wiki as a static site, seen through one view."""
