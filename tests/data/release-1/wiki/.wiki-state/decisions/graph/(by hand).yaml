schema_version: 1
drafted: 22bc7dd3 b9f2f6d8 c9a5c288 cf5143f0
approved:
  r-d21973094e: graphed
rejected:
  r-d3a40a1016:
    text: 'characters/wren → characters/norda: owes'
