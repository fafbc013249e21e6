schema_version: 1
id: f-b6e459b04c
entity: Gullwick
entity_id: locations/gullwick
category: locations
text: Gullwick stands on nine piers.
source_id: in-review
locator: line 3
speaker: GM
raw_transcript_span: Gullwick stands on nine piers.
contradicts: f-98b4340b46
rank: 5
