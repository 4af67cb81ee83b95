"""What is counted without a model. Each claim says what was counted, and not what it means."""
