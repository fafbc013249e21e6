"""The wiki as one audience may see it, at one point in the story."""
