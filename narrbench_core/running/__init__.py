"""Planning a run's jobs and doing them."""
