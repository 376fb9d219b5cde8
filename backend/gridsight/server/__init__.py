"""The web server: the page, and a run for each visitor over a WebSocket."""
