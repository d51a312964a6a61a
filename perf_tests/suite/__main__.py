"""Runs Quarkos' benchmarks, compares their results, and makes the manual's tables and chart."""

import signal
import sys

from commands import main

# A scheduler's signal then unwinds as Ctrl-C does, which stops the program that is running.
signal.signal(signal.SIGTERM, signal.default_int_handler)
try:
    sys.exit(main(sys.argv[1:]))
except KeyboardInterrupt:
    sys.exit("perf_suite: interrupted; the programs that had ended are in the results file")
