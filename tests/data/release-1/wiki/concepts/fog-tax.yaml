schema_version: 1
entity: Fog Tax
category: concepts
slug: fog-tax
activation:
  keywords:
    - fog
  secondary:
    - tax
  priority: 51
  position: 101
created_by_ingest: book-2481dc1bf6
origin:
  source_id: book-2481dc1bf6
  entry: "1"
facts:
  - id: f-05b78b2ed9
    text: Fog is taxed.
    source_id: book-2481dc1bf6
    approved_at: "2026-12-25T13:54:27Z"
    created_by_ingest: book-2481dc1bf6
