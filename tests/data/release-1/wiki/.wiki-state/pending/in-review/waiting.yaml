schema_version: 1
links:
  - fact: f-580a035cbb
    name: Skerrow
    relation:
      to: Skerrow
      type: native
