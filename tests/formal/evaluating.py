"""Having Lean evaluate expressions about the libraries' own definitions."""

import json
from pathlib import Path

from verifier import builtin
from verifier.formal import toolchain

HERE = Path(__file__).parent
PAPER = builtin.paper().lean
LIBRARIES = [toolchain.LIBRARY, PAPER]


def modules():
    """Every module that is shipped."""
    return [
        ".".join(file.relative_to(library).with_suffix("").parts)
        for library in LIBRARIES
        for file in sorted(library.glob("[A-Z]*/**/*.lean"))
    ]


def evaluated(folder, imports, expressions, libraries=(PAPER, HERE)):
    """The value of each expression by its name. Each must print as JSON does."""
    lines = [f"import {module}" for module in imports]
    lines += ["set_option maxRecDepth 100000", "theorem reached : True := trivial"]
    for name, expression in expressions.items():
        path = json.dumps(str(folder / f"{name}.json"), ensure_ascii=False)
        lines.append(f"#eval do IO.FS.writeFile {path} (toString ({expression}))")
    (folder / "Asked.lean").write_text("\n".join(lines), encoding="utf-8")
    toolchain.axioms([toolchain.Theorem("Asked", "reached", "True")], libraries, folder)
    return {name: json.loads((folder / f"{name}.json").read_text()) for name in expressions}
