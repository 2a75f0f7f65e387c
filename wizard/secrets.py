"""Finds passwords and tokens in flags, addresses and assignments, so that only the rc and the env file hold them."""

import re

HIDDEN = "<hidden>"

_SECRET_NAME = r"(?:token|secret|passw(?:or)?d|passphrase|api[_-]?key|access[_-]?key|private[_-]?key|authorization)"
_VALUE = r"""(?:"[^"\n]+"|'[^'\n]+'|[^\s'"]+)"""
_TOKEN_STARTS = ("hf_", "ghp_", "gho_", "ghs_", "ghu_", "github_pat_", "glpat-", "xoxb-", "xoxp-", "akia", "pypi-")
# In each pattern the group is what stays, and the rest of the match is the secret.
# A pattern is used only if the text holds one of its signs, since compiling all of them would slow every run down.
_PATTERNS = (
    (("_header",), r"""(--\w{1,30}_header[= ]+[\w-]+=)(?:"[^"\n]+"|'[^'\n]+')"""),
    (("_header",), r"""(--\w{1,30}_header[= ]+["']?[\w-]+[=:])(?:[^\s'"]|[ ](?![-#]))+"""),
    (("://",), r"(://)[^/\s@]{1,500}(?=@)"),
    (("://",), r"""(://[^\s?'"]{1,500}\?)[^\s'"]+"""),
    (
        (
            "token",
            "secret",
            "passw",
            "passphrase",
            "_key",
            "-key",
            "apikey",
            "accesskey",
            "privatekey",
            "authorization",
        ),
        rf"({_SECRET_NAME}(?:[_-]\w{{1,30}})?=){_VALUE}",
    ),
    (_TOKEN_STARTS, rf"\b({'|'.join(_TOKEN_STARTS)})[a-z0-9_]{{16,}}"),
)


def hide(text: str) -> str:
    lowered = text.lower()
    for signs, pattern in _PATTERNS:
        if any(sign in lowered for sign in signs):
            text = re.sub(pattern, rf"\1{HIDDEN}", text, flags=re.IGNORECASE)
    return text


def has_secret(text: str) -> bool:
    return hide(text) != text
