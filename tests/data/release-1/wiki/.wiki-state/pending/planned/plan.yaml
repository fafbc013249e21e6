schema_version: 1
engine: llm
reading_digest: "54def9b355"
corrections_digest: db61c87932
entities:
  - name: Gullwick
    category: locations
    weight: 1.0
    entity_id: locations/gullwick
claims:
  - text: Gullwick holds a market under the third pier.
    subject: Gullwick
    quote: Gullwick holds a market under the third pier.
    first_turn: 0
    last_turn: 0
    id: f-23187e04b2
    locator: line 1
