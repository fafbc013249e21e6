"""From a file to proposals: ingest, read, plan and extract."""
