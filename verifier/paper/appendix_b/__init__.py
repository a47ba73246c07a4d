"""Appendix B: the training errors of proper learners."""

HOMES = {
    "propB-pathology": "paper.appendix_b.pathology",
}
