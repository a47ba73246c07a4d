"""`python -P check.pyz PATH...` starts here. It is the `__main__.py` of that file."""

import sys


def main() -> int:
    """An error of Python's own would exit with 1, which says that a certificate is invalid."""
    try:
        import numpy
    except ImportError:
        is_ready = False
    else:
        is_ready = numpy.lib.NumpyVersion(numpy.__version__) >= "2.1.0"
    if not is_ready:
        print("This needs numpy 2.1 or later: pip install -U numpy", file=sys.stderr)
        return 2
    from verifier import checker

    return checker.main(sys.argv[1:])


if __name__ == "__main__":
    raise SystemExit(main())
