schema_version: 2
default_speaker: null
name_corrections: {}
