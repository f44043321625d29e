"""How the time and memory of reading grow with the rows, natively and in Pyodide."""

import time
import tracemalloc

import pastetree
from benchmarks.workloads import WORKLOADS, csv_bytes
from helpers.pyodide import pyodide

READ = """
import time, pastetree
content = bytes(payload)
start = time.perf_counter()
pastetree.read_table(content)
result = time.perf_counter() - start
"""


def main():
    print("| Mixed CSV, 20 columns | MB | Native, s | Native peak, MiB | Pyodide, s | Heap, MiB |")
    print("|---|--:|--:|--:|--:|--:|")
    header, _, body = csv_bytes(WORKLOADS["read-mixed"]).partition(b"\n")
    for times in (1, 10):
        content = header + b"\n" + body * times
        start = time.perf_counter()
        rows = len(pastetree.read_table(content))
        native = time.perf_counter() - start
        tracemalloc.start()
        pastetree.read_table(content)
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        with pyodide() as python:
            in_browser, heap = python.run(READ, payload=content), python.heap_bytes() / 2**20
        print(
            f"| {rows:,} rows | {len(content) / 1e6:.0f} | {native:.2f} | {peak:.0f} | {in_browser:.2f} | {heap:.0f} |"
        )
