"""Trusted: the commands on users' own inputs, which are claims too."""

HOMES = {
    "dim": "commands.dimensions",
    "pseudocube": "commands.dimensions",
    "represent": "commands.preferences",
    "constraints": "commands.preferences",
    "search": "commands.search",
    "score": "commands.score",
    "pac": "commands.pac",
    "envelope": "commands.envelope",
    "census": "commands.census",
    "hunt": "commands.hunt",
    "find": "commands.find",
    "table": "commands.table",
    "theorem": "theorems",
}
