"""Each module has `trial(seed)`: one random question, against the oracle and every method."""
