schema_version: 1
approved:
  f-710a54fba5: "2d98e49c"
  f-ccb9dd200e: "1895a2b8"
  f-b78dd6c225: "973cc6ac"
  entry People/Brother Ansel: "3f7f189b"
  f-ba9a2fe240: "01a776c8"
  entry Places/Eel Abbey: "325757a6"
