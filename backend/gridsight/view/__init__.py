"""What the page shows, as plain data and arrays. docs/protocol.md gives the shapes."""
