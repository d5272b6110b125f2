"""The GPU tests, then the benchmark of training and answering. It needs no network, and ends within ten minutes.

python benchmarks/gpu.py
python benchmarks/gpu.py --device cpu --random_layers 1 --size 0.05 --tests pipeline    # to try the script itself
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

import torch

ROOT = Path(__file__).resolve().parents[1]
SECONDS_FOR_TESTS, SECONDS_FOR_BENCHMARK = 280, 280


def passes(title: str, arguments: list[str], seconds: int, device: str) -> bool:
    print(f"\n## {title}\n", flush=True)
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "DROP_MULTISPAN_TEST_DEVICE": device}
    started = time.monotonic()
    try:
        code = subprocess.run([sys.executable, *arguments], cwd=ROOT, env=environment, timeout=seconds).returncode
    except subprocess.TimeoutExpired:
        print(f"\n{title}: stopped at the limit of {seconds} s.", flush=True)
        return False
    print(f"\n{title}: {'failed' if code else 'done'} after {time.monotonic() - started:.0f} s.", flush=True)
    return code == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--device", default="cuda", choices=["cuda", "cpu"])
    parser.add_argument("--random_layers", default="6", help="of the benchmark's encoder, which has MiniLM's width")
    parser.add_argument("--size", default="5", help="multiplies the benchmark's work")
    parser.add_argument("--tests", default="", help="run only the tests whose names match, as pytest's -k")
    args = parser.parse_args()
    if args.device == "cuda" and not torch.cuda.is_available():
        parser.error(f"torch {torch.__version__} finds no CUDA device.")

    tests = ["-m", "pytest", "tests/test_gpu.py", "--quiet", "-k", args.tests]
    benchmark = ["benchmarks/speed.py", "--device", args.device, "--rows", "answering", "training"]
    benchmark += ["--random_layers", args.random_layers, "--size", args.size]
    results = [
        passes("Tests", tests, SECONDS_FOR_TESTS, args.device),
        passes("Benchmark", benchmark, SECONDS_FOR_BENCHMARK, args.device),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
