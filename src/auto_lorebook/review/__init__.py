"""A person's decisions on proposals, turned into changes."""
