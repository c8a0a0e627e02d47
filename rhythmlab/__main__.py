"""`python -m rhythmlab` is the `rhythmlab` command."""

from rhythmlab.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
