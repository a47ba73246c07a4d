"""The parts of a supplement: the zip with which a reader checks results without the product."""

CERTIFICATES = "certificates"  # the folders in it
CLASSES = "classes"
PAGE = "report.html"
INSTRUCTIONS = "README.txt"
