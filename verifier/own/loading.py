"""A file of claims as a Paper. Each declaration is looked over before anything is proved."""

import ast
import inspect
import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from hashlib import sha256
from types import CodeType
from typing import Any

import verifier
from verifier import builtin, readers, registry, theorems
from verifier.claims import Ladder, Paper, Size, Step, Theorem, ladder
from verifier.kernel import certificate
from verifier.kernel.claim import Claim
from verifier.kernel.errors import BadInput
from verifier.own import running
from verifier.own.rewriting import rewritten
from verifier.own.watch import Watch
from verifier.readers import home, programs, text
from verifier.render import glossary

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]{0,63}")  # it is also the name of a certificate's file
_NUMBER = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,31}")
_PARAMETER = re.compile(r"[A-Za-z](\w*[A-Za-z0-9])?", re.ASCII)
_OPTIONS = ("define", "help", "json", "name")  # taken, as are the keywords of `verify`
_VERDICTS = ("holds", "refuted")


@dataclass(frozen=True, eq=False, kw_only=True)
class _File(Paper):
    """It reaches a worker as the text of its file."""

    code: bytes
    compiled: CodeType

    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded, (self.path, self.code)

    def claim(self, id: str) -> Claim:
        return theorems.command(self) if id == "theorem" else super().claim(id)


def read(source: Any) -> Paper:
    if not text.is_path(source):
        raise BadInput("claims takes the path of one Python file")
    with text.at(path := os.fspath(source)):
        code = text.read_bytes(path)
    path = os.path.abspath(path)
    if home.has_changed(path, _loaded(path, code).data):
        _loaded.cache_clear()
    return _loaded(path, code)


@cache
def _loaded(path: str, code: bytes) -> Paper:
    with (
        home.watching(path) as data,
        running.in_file(path),
        home.at_home(path),
        running.asking(running.refuse_direct_call),
    ):
        compiled = programs.compiled(path, rewritten(ast.parse(code, path)))
        declared = running.declarations(path, compiled, Watch())
    claims, numbered, ladders = dict[str, Claim](), dict[str, Theorem](), dict[str, Ladder]()
    paper = _File(
        name=os.path.basename(path),
        claims=claims,
        list_theorems=lambda: list(numbered.values()),
        ladders=lambda: [*ladders.values(), *_default_ladders(claims, ladders)],
        digest=sha256(code).hexdigest(),
        path=path,
        code=code,
        compiled=compiled,
        data=data,
    )
    # Claims come first, as a theorem or a ladder may name one that is further down.
    for record, line in sorted(declared, key=lambda one: not isinstance(one[0], Claim)):
        with running.in_file(path, line):
            try:
                if isinstance(record, Claim):
                    claims[record.id] = _claim(record, paper, line)
                elif isinstance(record, Theorem):
                    numbered[str(record.number)] = _theorem(record, paper, [*numbered])
                else:
                    ladders[record.name] = _ladder(record, paper, [*ladders])
            except (TypeError, AttributeError) as error:
                raise BadInput(f"this declaration is malformed: {error}") from error
    if not (claims or numbered):
        raise BadInput(f"{paper.name} declares no claim: put @claim(...) on a function")
    return paper


def _require_free(what: str, name: str, form: re.Pattern[str], taken: Sequence[str]) -> None:
    if not form.fullmatch(name):
        start = "" if form is _NUMBER else ", and start with a letter"
        raise BadInput(f"{what} {name!r:.70} must be a short word of letters and digits{start}")
    if name.casefold() in map(str.casefold, taken):
        raise BadInput(f"{what} {name!r} is taken: choose another")


def _texts(what: str, given: str | Sequence[str]) -> tuple[str, ...]:
    texts = (given,) if isinstance(given, str) else tuple(given)
    if not all(isinstance(one, str) for one in texts):
        raise BadInput(f"{what} must be text")
    return texts


def _claim(declared: Claim, paper: _File, line: int) -> Claim:
    id, function = declared.id, declared.function
    terms = [*registry.COMMANDS, *registry.OTHER_COMMANDS, *glossary.definitions()]
    numbers = [id] if registry.item(id) else []
    _require_free("the id", id, _NAME, [*registry.ids(paper), *terms, *numbers])
    if not declared.statement:
        raise BadInput(f"{id} needs a docstring, which says what it claims")
    if declared.expected not in _VERDICTS:
        raise BadInput(f"expected must be {' or '.join(_VERDICTS)}")
    _texts("each of infinitary, example and methods", [declared.infinitary, declared.example])
    if not set(declared.methods) <= {"auto", "sat", "ilp"}:
        raise BadInput('methods is a list of "sat" and "ilp"')
    names = [p.name for p in declared.params]
    options = [*_OPTIONS, *verifier.verify.__kwdefaults__]
    for at, name in enumerate(names):
        if not _PARAMETER.fullmatch(name) or name in (*options, *names[:at]):
            raise BadInput(f"a parameter cannot be called {name}")
    try:
        inspect.signature(function).bind("run", **dict.fromkeys(names))
    except TypeError:
        raise BadInput(f"the function must take ({', '.join(['run', *names])})") from None
    optional = replace(declared, params=tuple(p for p in declared.params if not p.required))
    defaults = readers.arguments(optional, {p.name: p.default for p in optional.params})
    evaluate = partial(running.evaluate, paper.path, paper.compiled, line)
    evaluate.__doc__ = declared.statement
    return replace(
        declared,
        function=evaluate,
        params=tuple(replace(p, default=defaults.get(p.name)) for p in declared.params),
        paper=_texts("paper", declared.paper) or (paper.name,),
        own=paper,
    )


def _named(id: str, paper: Paper, known: Sequence[str]) -> Claim:
    if id not in known:
        raise BadInput(f"there is no claim {id!r:.70}.{readers.suggestion(id, list(known))}")
    return registry.get(id, paper)


def _theorem(declared: Theorem, paper: Paper, numbers: Sequence[str]) -> Theorem:
    number = str(declared.number)
    _require_free("the number", number, _NUMBER, [*builtin.paper().theorems, *numbers])
    _texts("each of kind, says and unchecked", [declared.kind, declared.says, declared.unchecked])
    given = tuple(declared.steps)  # a generator can be read only once
    if not all(isinstance(step, Step) for step in given):
        raise BadInput("steps must be a list of Step(...)")
    if declared.formal:
        raise BadInput("formal is for the built-in paper: a file of claims has no Lean sources")
    steps = tuple(_step(step, paper) for step in given)
    findings = _texts("findings", declared.findings)
    return replace(declared, number=number, steps=steps, findings=findings)


def _step(step: Step, paper: Paper) -> Step:
    names = [step.value or "", step.bound or ""]
    _texts("each of words, value and bound", [step.words, step.bound_words, *names])
    if step.claim is None:
        if step != Step(step.words):
            raise BadInput(f"the step {step.words!r:.70} has settings, but names no claim")
        return step
    claim = _named(step.claim, paper, registry.ids(paper))
    given = step.sizes
    if not given or not all(isinstance(size, Mapping) for size in given):
        raise BadInput('sizes must be a list such as [{"n": 3}, {"n": 5}]')
    sizes = tuple(_stored(claim, size) for size in given)
    reads = step.reads and _texts("reads", step.reads)
    if unknown := set(reads or ()).difference(p.key for p in claim.params):
        raise BadInput(f"reads names {min(unknown)!r:.70}, which is no parameter of {claim.id}")
    return replace(step, statements=_texts("statements", step.statements), sizes=sizes, reads=reads)


def _stored(claim: Claim, size: Size) -> Size:
    """Parameters as a user gives them, in the form that a certificate holds."""
    names = {p.key: p.name for p in claim.params}
    given = {names.get(key, key): value for key, value in size.items() if value is not None}
    arguments = readers.arguments(claim, given)
    dumped = {p.key: p.kind.dump(arguments[p.name]) for p in claim.params if p.name in given}
    return dict(json.loads(certificate.dumps(dumped)))


def _ladder(declared: Ladder, paper: Paper, names: Sequence[str]) -> Ladder:
    from verifier.nights import plan

    claim = _named(declared.claim, paper, list(paper.claims))
    others = [id for id in paper.claims if id != claim.id]  # each may have a ladder of its name
    taken = [*(one.name for one in plan.PLAN), *others, *names]
    _require_free("the ladder's name", declared.name, _NAME, taken)
    if declared.expected not in (None, *_VERDICTS):
        raise BadInput(f"expected must be {' or '.join(_VERDICTS)}")
    for step in declared.steps.values():
        readers.arguments(claim, step)
    return declared


def _default_ladders(
    claims: Mapping[str, Claim], ladders: Mapping[str, Ladder]
) -> Iterator[Ladder]:
    """A claim that has no ladder is tried at its default size."""
    climbed = {one.claim for one in ladders.values()}
    for id, claim in claims.items():
        if id not in climbed and not any(p.required for p in claim.params):
            yield ladder(id)
