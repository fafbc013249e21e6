"""The wiki to and from other programs' formats."""
