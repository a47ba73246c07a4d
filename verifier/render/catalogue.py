"""The catalogue of claims as text."""

import shlex
import textwrap

from verifier.kernel.claim import Claim, Param
from verifier.render import commands, glossary
from verifier.render.terminal import inline, table


def option(p: Param) -> str:
    return p.key.upper() if p.positional else "--" + p.key.replace("_", "-")


def meaning(p: Param) -> str:
    """A parameter's help, with what it allows and its default."""
    default = "" if p.default is None or p.default is False else f"default {inline(p.default)}"
    details = "; ".join(filter(None, [p.kind.allowed, default]))
    return f"{p.help} ({details})" if details else p.help


def example(claim: Claim) -> str:
    file = f" --claims {shlex.quote(claim.own.name)}" if claim.own else ""
    return f"verify {claim.id}{file} {claim.example}".strip()


def description(claim: Claim) -> str:
    further = _filled(commands.of(claim).description(claim))
    return f"{claim.statement}\n\n{further}" if further else claim.statement


def _source(claim: Claim) -> str:
    """A user's claim that names no item of a paper has the name of its file instead."""
    if claim.own and claim.paper == (claim.own.name,):
        return f"From your file {claim.own.name}."
    return f"In the paper: {', '.join(claim.paper)}."


def explanation(claim: Claim) -> str:
    parts = [f"{claim.id}: {description(claim)}"]
    if claim.paper:
        parts.append(f"{_source(claim)} Expected verdict: {claim.expected}.")
    if claim.infinitary:
        parts.append(textwrap.fill(f"What stays infinitary: {claim.infinitary}", 96))
    if values := commands.of(claim).values:
        parts.append("\n  ".join(["Values:", *table(list(values.items()))]))
    rows = [[option(p), meaning(p)] for p in claim.params]
    rows.append(["--method", ", ".join(claim.methods)])
    parts.append("\n  ".join(["Parameters:", *table(rows)]))
    return "\n\n".join([*parts, f"Example: {example(claim)}"])


def definition(name: str) -> str | None:
    """What a quantity or a family of learners is, or None if there is none of this name."""
    found = glossary.definitions().get(name)
    if found is None:
        return None
    meaning, command = found
    sentences = [f"{name}: {meaning}", *glossary.terms(meaning)]
    return f"{_filled(sentences)}\n\nExample: {command}"


def _filled(sentences: list[str]) -> str:
    return "\n".join(textwrap.fill(text, 96, subsequent_indent="    ") for text in sentences)


def listing(claims: list[Claim]) -> str:
    rows = [[c.id, ", ".join(c.paper), c.title] for c in claims]
    return "\n".join(table([["claim", "paper", "statement"], *rows]))
