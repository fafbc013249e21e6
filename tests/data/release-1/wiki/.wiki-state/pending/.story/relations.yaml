schema_version: 1
relations:
  - id: r-377aca44ef
    source: characters/wren
    relation:
      to: locations/gullwick
      type: resident
    basis:
      id: f-a970482e7f
      text: Wren lives in Gullwick.
      approved_at: "2026-12-25T13:54:30Z"
