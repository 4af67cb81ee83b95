"""The ladder: what not reading, a system and a blind reader each score."""
