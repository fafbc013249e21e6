schema_version: 1
approved:
  f-117407e8aa: bed04bfe
  entry 0: "3e2d6c6f"
  f-05b78b2ed9: "0a980203"
  entry 1: a66a05d0
  f-5540bd6a2d: cbabf1dd
  entry 2: "0d7c0025"
  f-ee351b855a: "139a61b1"
  entry 3: "4084410b"
