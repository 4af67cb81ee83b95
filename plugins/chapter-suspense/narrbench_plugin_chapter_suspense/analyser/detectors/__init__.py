"""The parts of the local analyser."""
