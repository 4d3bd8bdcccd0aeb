"""Filling in a tokenizer's chat template, with the same result on any day."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from embodiflow.errors import EmbodiflowError

Messages = Sequence[dict[str, str]]

MARK = "\0"  # Stands for a text, to find what a template puts around it.
# Some templates print today's date. This macro hides the function that they get it from.
FIXED_DATE = {f"%{code}": f"{datetime(2024, 7, 26):%{code}}" for code in "aAbBdHIjmMpSyY"}
FIXED_CLOCK = (
    "{% macro strftime_now(format) %}{% set filled = namespace(text=format.replace('%-', '%')) %}"
    "{% for code, value in fixed_date.items() %}"
    "{% set filled.text = filled.text.replace(code, value) %}"
    "{% endfor %}{{ filled.text }}{% endmacro +%}"
)


def fill(tokenizer: Any, messages: Messages, **options: Any) -> str:
    try:
        return tokenizer.apply_chat_template(
            list(messages),
            chat_template=FIXED_CLOCK + tokenizer.get_chat_template(),
            fixed_date=FIXED_DATE,
            tokenize=False,
            **options,
        )
    except Exception as error:  # A template is a program, and can raise anything.
        raise EmbodiflowError(f"the backbone's chat template fails: {error}") from error
