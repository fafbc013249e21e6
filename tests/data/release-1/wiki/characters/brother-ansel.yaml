schema_version: 1
entity: Brother Ansel
category: characters
slug: brother-ansel
aliases:
  - name: Ansel
tags:
  - monk
created_by_ingest: notes-3e339f8c9b
origin:
  source_id: notes-3e339f8c9b
  entry: People/Brother Ansel
facts:
  - id: f-710a54fba5
    text: Brother Ansel copies tide tables at Eel Abbey.
    about:
      - locations/eel-abbey
    source_id: notes-3e339f8c9b
    approved_at: "2026-12-25T13:54:27Z"
    created_by_ingest: notes-3e339f8c9b
  - id: f-ccb9dd200e
    text: He forges the jubjub ledgers.
    section: secrets
    secret: true
    source_id: notes-3e339f8c9b
    approved_at: "2026-12-25T13:54:27Z"
    created_by_ingest: notes-3e339f8c9b
  - id: f-b78dd6c225
    text: 'Home: Eel Abbey'
    relation:
      to: locations/eel-abbey
      type: home
    section: relationships
    source_id: notes-3e339f8c9b
    approved_at: "2026-12-25T13:54:27Z"
    created_by_ingest: notes-3e339f8c9b
