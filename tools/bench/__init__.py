"""The compile-speed benchmarks, which scripts/bench runs."""
