schema_version: 1
entity: Nordah
category: characters
slug: nordah
