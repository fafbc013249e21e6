schema_version: 1
id: f-e8c6b60634
entity: Drowned Bell
entity_id: items/drowned-bell
category: items
text: The Drowned Bell was cast from wumpet bronze.
secret: true
source_id: in-review
locator: line 5
speaker: GM
raw_transcript_span: The Drowned Bell was cast from wumpet bronze.
rank: 7
