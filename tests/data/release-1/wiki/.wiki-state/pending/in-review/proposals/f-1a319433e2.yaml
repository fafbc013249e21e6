schema_version: 1
id: f-1a319433e2
entity: Skerrow
category: locations
text: Skerrow has a glass tower.
source_id: in-review
locator: line 7
speaker: GM
raw_transcript_span: Look over there.
flags:
  - The quote does not seem to say this.
rank: 4
