schema_version: 1
drafted: "0c7a24"
