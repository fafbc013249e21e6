schema_version: 1
id: f-d4bb7fac5f
entity: Maren Vale
entity_id: characters/maren-vale
category: characters
text: Maren Vale, the Lamp Widow, keeps the lighthouse.
source_id: in-review
locator: line 4
speaker: GM
raw_transcript_span: Maren Vale, the Lamp Widow, keeps the lighthouse.
repeats: f-02ae568c9e
rank: 6
