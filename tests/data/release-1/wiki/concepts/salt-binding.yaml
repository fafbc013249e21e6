schema_version: 1
entity: Salt Binding
category: concepts
slug: salt-binding
activation:
  keywords:
    - salt
    - /bind(s|ing)/i
  position: 100
created_by_ingest: book-2481dc1bf6
origin:
  source_id: book-2481dc1bf6
  entry: "0"
facts:
  - id: f-117407e8aa
    text: Salt seals oaths.
    source_id: book-2481dc1bf6
    approved_at: "2026-12-25T13:54:27Z"
    created_by_ingest: book-2481dc1bf6
