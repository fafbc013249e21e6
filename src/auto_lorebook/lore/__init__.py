"""Types and pure rules. Nothing here touches a file, a socket or the terminal."""
