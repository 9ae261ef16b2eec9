"""Benchmarks. Those of `scan` share a simulator with its tests."""
