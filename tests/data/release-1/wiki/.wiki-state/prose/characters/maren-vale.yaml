schema_version: 1
model: tidal-7b
sentences:
  - text: Maren Vale founded the Tidewardens after the great flood.
    facts:
      - f-e5bdd910f9
  - text: Maren Vale was born on a herring boat.
    facts:
      - f-1e965aec30
  - text: Wren serves Maren Vale.
    facts:
      - f-99b41a740b
  - text: Maren Vale, the Lamp Widow, keeps the lighthouse.
    facts:
      - f-02ae568c9e
written_from: 1bb398 56e46a 71b8b4 db4bf2
