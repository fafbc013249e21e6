schema_version: 1
entity: The flood
category: events
slug: the-flood
date:
  year: 1460
  month: 1
  day: 2
facts:
  - id: f-0fdcba8576
    text: The sea took the low town.
    section: account
    approved_at: "2026-12-25T13:54:27Z"
