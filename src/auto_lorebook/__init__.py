"""Turn game transcripts into a cited wiki that you approve and own."""
