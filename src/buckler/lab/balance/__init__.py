"""The parts of the balance report. Each measures something, and tells it as a `Section`."""
