"""For the `reqgate-wheel` hook alone: pre-commit installs a hook's repository from its root.

This package is empty, and depends on the wheel that packaging/wheel builds.
"""

import re
from pathlib import Path

from setuptools import setup

manifest = Path(__file__).with_name("Cargo.toml").read_text(encoding="utf-8")
version = re.search(r'^version = "(.+)"', manifest, re.MULTILINE).group(1)

setup(
    name="reqgate-pre-commit",
    version=version,
    packages=[],
    install_requires=[f"reqgate=={version}"],
)
