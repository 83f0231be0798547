"""The long suites. `scripts/conformance SUITE` runs the module of that name."""
