schema_version: 1
entity: Norda
category: characters
slug: norda
facts:
  - id: f-1fa11159b6
    text: Norda smokes eels.
    approved_at: "2026-12-25T13:54:33Z"
