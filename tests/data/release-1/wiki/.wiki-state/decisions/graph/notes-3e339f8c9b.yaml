schema_version: 1
drafted: "51a4a10f"
