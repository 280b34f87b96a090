"""The JSON API for fights and for questions about them."""
