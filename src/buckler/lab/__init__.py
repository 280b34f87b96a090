"""The designer's lab: fitting, upgrades, tuning, sweeps and the balance report."""
