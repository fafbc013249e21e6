schema_version: 1
engine: llm
source_digest: a3a59119bb
segments:
  - id: seg-001
    locator: lines 1-3
    title: Untitled
