"""The disposable SQLite index over a wiki's entity files."""
