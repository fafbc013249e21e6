schema_version: 1
entity: Old Toll
category: concepts
slug: old-toll
activation:
  keywords:
    - toll
  enabled: false
  priority: 52
  position: 103
created_by_ingest: book-2481dc1bf6
origin:
  source_id: book-2481dc1bf6
  entry: "3"
facts:
  - id: f-ee351b855a
    text: It was a penny.
    source_id: book-2481dc1bf6
    approved_at: "2026-12-25T13:54:27Z"
    created_by_ingest: book-2481dc1bf6
