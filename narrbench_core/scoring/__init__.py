"""From results to figures, comparisons and the gate's decision. Nothing here does I/O."""
