"""Section 5: when regularization succeeds."""

HOMES = {
    "ex5-completions": "paper.section5.completions",
    "thm5-fallback-core": "paper.section5.fallback",
    "thm5-localization": "paper.section5.fallback",
    "thm5-disagreement": "paper.section5.disagreement",
    "ex5-reveal": "paper.section5.examples",
    "ex5-blockers": "paper.section5.examples",
    "thm5-acyclicity": "paper.section5.integrability",
    "prop5-three-cycles": "paper.section5.integrability",
    "prop5-menus": "paper.section5.integrability",
    "prop5-menus-as-printed": "paper.section5.integrability",
    "thm5-cycles": "paper.section5.cycles",
    "thm5-cycles-infinite": "paper.section5.cycles",
}
