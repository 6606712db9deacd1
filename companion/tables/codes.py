"""Table codes, secrets and stamps: everything random."""

import hashlib
import re
import secrets

# 23 characters that look like no other. Nine of them hold 40.7 bits.
ALPHABET = "ACDEFHJKMNPRTVWXY234679"
CODE_LENGTH = 9


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))


def plain_code(typed: str) -> str:
    """A code as it is stored, from a code or a whole address as someone typed or pasted it."""
    code = re.split("[/?#]", typed.split("/t/")[-1], maxsplit=1)[0]
    return "".join(c for c in code.upper() if c.isascii() and c.isalnum())


def spaced_code(code: str) -> str:
    return "-".join(code[start : start + 3] for start in range(0, len(code), 3))


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def is_secret(text: str) -> bool:
    return re.fullmatch(r"[A-Za-z0-9_-]{43}", text) is not None


def hashed(secret: str) -> str:
    # A secret has 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_id() -> str:
    return secrets.token_hex(8)


def new_stamp(version: int = 0) -> str:
    return f"{version}-{secrets.token_hex(4)}"
