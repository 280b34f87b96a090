"""The server: its socket, its guards, and the application that joins every room's routes."""
