"""Other programs' lorebooks: reading them into the canon, and writing the canon as them."""
