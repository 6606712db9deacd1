"""The steps of the build that use the user's own npm, pip and Node.js."""

import base64
import hashlib
import shutil
import subprocess
import sys
import tarfile
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).parent

PYODIDE = "pyodide@314.0.8"
PYODIDE_HASH = (
    "sha512-74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
)
RUNTIME_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
PYTHON = "3.14"
# MarkupSafe has no wheel for the first, and works without the C part of its wheel for the second.
PLATFORMS = ("pyemscripten_2026_0_wasm32", "manylinux2014_x86_64")


class BuildProblem(Exception):
    """One line for whoever builds."""


def _program(name: str, advice: str) -> str:
    if found := shutil.which(name):
        return found
    raise BuildProblem(f"The pocket edition needs {name}, which was not found. {advice}")


def _run(*command: str | Path, folder: Path) -> str | None:
    """Returns what it said, if it failed."""
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    return f"{done.stdout}\n{done.stderr}".strip() if done.returncode else None


def fetch_runtime(folder: Path) -> None:
    npm = _program("npm", "Install Node.js, which includes it.")
    folder.mkdir()
    if _run(npm, "pack", PYODIDE, "--prefer-offline", "--fetch-retries=0", folder=folder) is not None:
        raise BuildProblem(f"npm could not get Pyodide. Check the network: `npm view {PYODIDE}` says more.")
    (archive,) = folder.glob("*.tgz")
    if f"sha512-{base64.b64encode(hashlib.sha512(archive.read_bytes()).digest()).decode()}" != PYODIDE_HASH:
        raise BuildProblem(f"What npm gave for {PYODIDE} does not have the pinned hash, and was not used.")
    with tarfile.open(archive) as package:
        for name in RUNTIME_FILES:
            if file := package.extractfile(f"package/{name}"):
                (folder / name).write_bytes(file.read())


def fetch_wheels(folder: Path) -> None:
    pip = (
        [sys.executable, "-m", "pip"] if find_spec("pip") else [_program("pip", "Install it, and try again.")]
    )
    options = ["--no-deps", "--require-hashes", "--only-binary=:all:", "--retries=1", "--no-input"]
    options += [f"--python-version={PYTHON}", *(f"--platform={platform}" for platform in PLATFORMS)]
    folder.mkdir()
    failure = _run(*pip, "download", *options, "-r", HERE / "wheels.txt", folder=folder)
    if failure is not None and "DO NOT MATCH THE HASHES" in failure:
        raise BuildProblem("A package that pip gave does not have the pinned hash, and was not used.")
    if failure is not None:
        raise BuildProblem(
            "pip could not get the packages. Check the network: `pip download flask` says more."
        )


def precompile(work: Path) -> None:
    """Only Pyodide's own Python can write its bytecode, so Node.js runs it."""
    node = _program("node", "Install Node.js.")
    failure = _run(node, HERE / "precompile.cjs", HERE / "precompile.py", folder=work)
    if failure is not None:
        cause = failure.rpartition("\n")[2][:200]
        raise BuildProblem(f"Node.js, which must be version 20 or later, could not compile the app: {cause}")
