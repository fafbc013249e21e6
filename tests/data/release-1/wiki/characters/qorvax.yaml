schema_version: 1
entity: Qorvax
category: characters
slug: qorvax
aliases:
  - the Deep One
state: missing
secret: true
facts:
  - id: f-26f526e5e5
    text: He sleeps under the ferry.
    approved_at: "2026-12-25T13:54:26Z"
