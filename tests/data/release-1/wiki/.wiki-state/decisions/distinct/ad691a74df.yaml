schema_version: 1
entities:
  - characters/norda
  - characters/nordah
