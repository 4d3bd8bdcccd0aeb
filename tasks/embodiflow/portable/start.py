"""Answers each line of JSON on standard input with a line of JSON on standard output.

`embodiflow export` copies this file to the top of an export, as `__main__.py` beside `code/`.
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str((folder := Path(__file__).absolute().parent) / "code"))
    from embodiflow.portable.lines import main

    main(folder)
