schema_version: 1
engine: llm
source_digest: ebfae03a6c
segments:
  - id: seg-001
    locator: lines 1-2
    title: Untitled
