schema_version: 1
id: f-c4e4acd61a
entity: Seal Moot
category: events
text: The Seal Moot met in 1470.
about:
  - name: Skerrow
date:
  year: 1470
source_id: in-review
locator: line 8
speaker: GM
raw_transcript_span: The Seal Moot met in 1470.
rank: 8
