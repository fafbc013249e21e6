"""Engines propose claims from a source. `protocol` says what each must do."""
