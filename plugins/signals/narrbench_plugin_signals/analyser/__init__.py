"""What the analysers measure in a text. No evaluator may use it."""
