"""Changes to canon that a person asks for directly."""
