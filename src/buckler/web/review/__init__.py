"""The review of a fight: its page, its routes in the API, and the recap."""
