"""Appendix B: the training errors of proper learners."""

HOMES = {
    "lemmaB-learnable": "paper.appendix_b.error_scale",
    "propB-pathology": "paper.appendix_b.pathology",
}
