import importlib
import os
import platform
import sys

PARTS = (
    "engines",
    "released",
    "paired",
    "best",
    "play",
    "trust",
    "scale",
    "lab",
    "days",
    "table",
    "seats",
    "advice",
    "review",
)

if __name__ == "__main__":
    os.environ["BUCKLER_STUDIES"] = "off"  # or only the first run would study
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for part in sys.argv[1:] or PARTS:
        print(f"\n== {part}", flush=True)
        importlib.import_module(f"benchmarks.{part}").main()
