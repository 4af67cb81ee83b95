"""Result files, baselines and journals."""
