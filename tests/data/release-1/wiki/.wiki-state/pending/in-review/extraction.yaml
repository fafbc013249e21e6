schema_version: 1
plan_digest: "1edbc4ca59"
