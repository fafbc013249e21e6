schema_version: 1
reviewed: "659b19d0f0"
drafted: 12fa36 22cfc1 409023 ed1d3c
approved:
  f-1e965aec30: "8a3eecae"
  f-275e286229: cited
  f-e241ea0306: c6cb45b5
  f-fa774a4f38: "7d3591b9"
