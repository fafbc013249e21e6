"""YAML and bytes on disk: safe to read, edited without a stray diff, replaced atomically."""
