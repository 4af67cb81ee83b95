"""Threads, time-outs and timing."""
