"""The use cases that every front end shares. They ask and report through a `User`."""
