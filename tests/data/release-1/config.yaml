schema_version: 2
active_wiki: saltmarch
wikis:
  - nickname: saltmarch
    path: ../saltmarch
models:
  primary: tidal-7b
  primary_context_window: 32000
