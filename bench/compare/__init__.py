"""Measures hone and its rivals on one GPU. bench/run.sh starts it."""
