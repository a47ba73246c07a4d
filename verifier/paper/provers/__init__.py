"""Not trusted: provers for the questions that only the paper's claims ask."""
