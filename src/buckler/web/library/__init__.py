"""The library's routes and pages."""
