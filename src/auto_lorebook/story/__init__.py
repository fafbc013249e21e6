"""The story: scenes, the timeline, the relationship graph and bindings."""
