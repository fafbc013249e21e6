schema_version: 1
engine: llm
source_digest: "53c004017b"
segments:
  - id: seg-001
    locator: lines 1-2
    title: Untitled
