"""Exporting a result as a Lean theorem."""

import os
from dataclasses import dataclass
from math import inf
from pathlib import Path
from time import monotonic
from typing import Any, cast

from verifier import files
from verifier.api.certificates import check
from verifier.api.claims import checked_options
from verifier.driver.checking import NotChecked, before
from verifier.formal import toolchain
from verifier.formal.exports import project_of, screen
from verifier.formal.project import Project
from verifier.kernel.errors import BadInput
from verifier.kernel.exact import counted
from verifier.render.terminal import one_line
from verifier.result import Result

_SIGNED = rb"(--|#) " + files.SIGNATURE.encode()
_LAKEFILE = "lakefile.toml"
_MOMENT = 1e-6  # the time limit of a step for which no time is left


@dataclass(frozen=True)
class Export:
    """A Lake project in `folder`. `axioms` is None unless Lean has checked it."""

    folder: Path
    theorems: dict[str, str]  # each declaration, with what it says
    axioms: list[str] | None
    left_out: list[str]  # the parts of the result that are not exported
    to_read: list[str]  # the files that say what is proved

    @property
    def verdict(self) -> str:
        return "written" if self.axioms is None else "holds"

    @property
    def values(self) -> dict[str, Any]:
        return {"declarations": list(self.theorems), "axioms": self.axioms}

    def fields(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "claim": "lean",
            "verdict": self.verdict,
            "values": self.values,
            "out": str(self.folder),
            "not_exported": self.left_out,
            "to_read": self.to_read,
        }

    def __str__(self) -> str:
        count = counted(len(self.theorems), "theorem")
        folder = one_line(str(self.folder))
        if self.axioms is None:
            head = f"Wrote {count} to {folder}. Lean has not checked this: run `lake build` there."
        else:
            head = f"Lean has checked {count} in {folder}. `lake build` there does so again."
        width = max(map(len, self.theorems))
        lines = [head, "", *(f"  {name:{width}}  {words}" for name, words in self.theorems.items())]
        lines += ["", *(f"Not exported: {words}." for words in self.left_out)]
        if self.axioms is not None:
            lines.append(f"Axioms: {', '.join(self.axioms) or 'none'}.")
        return "\n".join([*lines, f"To see what is proved, read {', '.join(self.to_read)}."])


def lean(
    certificate: files.PathLike | Result,
    out: files.PathLike,
    *,
    no_build: bool = False,
    timeout: float | None = None,
    jobs: int | None = None,
    define: Any = None,
    claims: files.PathLike | None = None,
) -> Export:
    """Write a certificate, or a result, as a Lake project in the folder `out`, and build it.

    Raises `BadInput` if the result has no Lean form or is too large, or if Lean is needed and is
    not on the path. The other options, and the other errors, are those of `check`.
    """
    deadline = monotonic() + (checked_options(timeout=timeout, jobs=jobs).timeout or inf)

    def left() -> float | None:
        return timeout and max(deadline - monotonic(), _MOMENT)

    files.require_writable(out, folder=True)
    if isinstance(certificate, Result):
        result = certificate
    elif os.path.isdir(certificate):
        raise BadInput(f"{certificate} is a folder: lean takes one certificate")
    else:
        if os.path.isfile(certificate):  # a pipe can be read only once
            before(deadline, screen, Path(certificate))
        checked = check(certificate, timeout=left(), jobs=jobs, define=define, claims=claims)
        result = cast(Result, checked)
    project: Project = before(deadline, project_of, result.run)
    if not no_build:
        toolchain.program()
    _write(project, Path(out))
    axioms = None
    if not no_build:
        axioms = _built(project, Path(out), left())
    read = toolchain.sources(project.definitions, [toolchain.LIBRARY, *project.libraries])
    return Export(
        Path(out),
        dict(zip(project.declarations(), (one.words for one in project.stated), strict=True)),
        axioms,
        project.left_out,
        [str(toolchain.file_of(module)) for module in ["Statement", *read]],
    )


def _built(project: Project, folder: Path, timeout: float | None) -> list[str]:
    """The axioms on which the theorems rest between them."""
    theorems = [toolchain.Theorem("Proof", *pair) for pair in project.declarations().items()]
    try:
        each = toolchain.axioms(theorems, project.libraries, folder, timeout)
    except TimeoutError as reason:
        raise NotChecked(one_line(f"{folder} is written, but {reason}")) from None
    return [one for one in toolchain.STANDARD_AXIOMS if any(one in used for used in each.values())]


def _write(project: Project, folder: Path) -> None:
    """Write all the files, or none if one of them would replace somebody else's."""
    needed = [*project.definitions, *project.checkers]
    library = toolchain.sources(needed, [toolchain.LIBRARY, *project.libraries])
    modules = project.modules(files.SIGNATURE)
    signed = {_LAKEFILE: _lakefile([*library, *modules])}
    signed |= {f"{module}.lean": text for module, text in modules.items()}
    signed["names.txt"] = f"# {files.SIGNATURE}: what the numbers stand for\n{project.legend()}"
    copies = {toolchain.file_of(module): source for module, source in library.items()}
    copies[Path(toolchain.TOOLCHAIN.name)] = toolchain.TOOLCHAIN
    # A copy bears no signature. It is ours if it stands in an export.
    copied = rb"." if files.is_ours(folder / _LAKEFILE, _SIGNED) else _SIGNED
    planned = [(folder / name, text.encode(), _SIGNED) for name, text in signed.items()]
    planned += [(folder / name, source.read_bytes(), copied) for name, source in copies.items()]
    if (folder / "lakefile.lean").exists():  # which Lake would read in place of ours
        raise BadInput(f"{folder} holds another Lake project: choose another folder")
    for path, _, mark in planned:
        files.require_replaceable(path, mark)
    for path, content, mark in planned:
        files.write(path, content, mark)


def _lakefile(modules: list[str]) -> str:
    """Each generated module, and each library, is a target. The default builds what is needed."""
    options = ", ".join(f'"{option}"' for option in toolchain.OPTIONS)
    lines = [
        f"# {files.SIGNATURE}. `lake build` checks every theorem, and prints its axioms.",
        'name = "result"',
        'defaultTargets = ["Proof"]',
        f"moreLeanArgs = [{options}]",
    ]
    for root in dict.fromkeys(module.partition(".")[0] for module in modules):
        lines += ["", "[[lean_lib]]", f'name = "{root}"']
    return "\n".join([*lines, ""])
