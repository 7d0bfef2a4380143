"""Run a script under Python's tracer, and describe each statement that it executed."""
