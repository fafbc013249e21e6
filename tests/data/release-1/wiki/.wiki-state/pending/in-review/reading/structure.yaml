schema_version: 1
engine: llm
source_digest: "5a11214a24"
segments:
  - id: seg-001
    locator: lines 1-9
    title: Untitled
