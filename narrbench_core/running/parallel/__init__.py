"""Doing jobs in other processes."""
