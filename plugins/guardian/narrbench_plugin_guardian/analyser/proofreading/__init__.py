"""The checks behind `l2.proofread`. Each has a `slips` function."""
