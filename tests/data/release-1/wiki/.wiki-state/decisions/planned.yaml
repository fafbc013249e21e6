schema_version: 1
drafted: "88f5bc"
