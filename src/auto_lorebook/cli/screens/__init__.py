"""The full-screen views, driven by single keys."""
