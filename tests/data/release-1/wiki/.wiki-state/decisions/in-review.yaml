schema_version: 1
drafted: 271d70 418672 466230 8d1539 8f9653 a03e6e a3da32 caf355
approved:
  f-580a035cbb: "04ab0e61"
