schema_version: 1
entity: Gulwick
category: locations
slug: gulwick
