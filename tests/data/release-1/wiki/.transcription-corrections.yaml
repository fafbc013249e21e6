schema_version: 1
# Names that transcription gets wrong. These mend proposals; sources and quotes stay as they are.
corrections:
  - wrong: Marrow Vail
    right: Maren Vale
# - {wrong: Marrow Vail, right: Maren Vale}
