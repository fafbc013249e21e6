"""Parse, ask and print: the only code that touches the terminal."""
