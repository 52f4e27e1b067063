"""Run every benchmark, or those named, and print Markdown tables: python benchmarks/run.py [sampler ...]"""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = ("sampler", "training", "wang_landau", "dos_release", "dos_accuracy", "planning", "sizes")

if __name__ == "__main__":
    # A process each, so that no library's threads or memory disturb another's timing.
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n## {name}", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
