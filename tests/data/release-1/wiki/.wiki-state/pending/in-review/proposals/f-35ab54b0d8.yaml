schema_version: 1
id: f-35ab54b0d8
entity: Oda Brück
entity_id: characters/oda-bruck
category: characters
text: Oda Brück hums hymns.
text_source: Oda Brück hums while she rows.
source_id: in-review
locator: line 1
speaker: GM
raw_transcript_span: Oda Brück hums while she rows.
rank: 1
adjusted: true
