schema_version: 1
id: f-b8cc74be4c
entity: Skerrow
category: locations
text: Skerrow is an island of seals.
source_id: in-review
locator: line 6
speaker: GM
raw_transcript_span: Skerrow is an island of seals.
rank: 3
