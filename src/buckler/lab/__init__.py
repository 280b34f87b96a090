"""The designer's lab: sweeps, charts and the balance report."""
