"""Compiles the Go core into a wheel, and puts its source into a source distribution."""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGE = "./clients/python/library"
LIBRARY = "golfgym/libgolfgym.bin"

# A `go list` template for the files of the module's own packages, whatever the platform.
KINDS = ["GoFiles", "CgoFiles", "SFiles", "EmbedFiles", "IgnoredGoFiles", "IgnoredOtherFiles"]
FILES = "".join("{{range ." + kind + "}}{{$.Dir}}/{{.}}\n{{end}}" for kind in KINDS)
SOURCES = "{{if and .Module .Module.Main}}" + FILES + "{{end}}"


class GoHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root).resolve()
        self.module = root / "go" if (root / "go").is_dir() else root.parent.parent
        self.scratch = tempfile.TemporaryDirectory()
        if self.target_name == "sdist":
            listed = self.go("list", "-tags=python", "-deps", "-f", SOURCES, PACKAGE).splitlines()
            for path in [self.module / "go.mod", self.module / "go.sum", *map(Path, listed)]:
                if path.name and not path.name.endswith("_test.go"):
                    build_data["force_include"][str(path)] = f"go/{path.relative_to(self.module)}"
            return
        built = Path(self.scratch.name, "library")
        flags = ["-tags=python", "-buildmode=c-shared", "-buildvcs=false", "-trimpath"]
        self.go("build", *flags, "-ldflags=-s -w", "-o", str(built), PACKAGE)
        if version == "editable":
            shutil.move(built, root / "src" / LIBRARY)
        else:
            build_data["force_include"][str(built)] = LIBRARY
        # The library uses nothing of Python's, so one wheel serves every version.
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data.update(pure_python=False, tag=f"py3-none-{platform}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self.scratch.cleanup()

    def go(self, *arguments: str) -> str:
        if shutil.which("go") is None:
            raise RuntimeError("building golfgym needs Go and a C compiler; a wheel needs neither")
        return subprocess.check_output(
            ["go", *arguments],
            cwd=self.module,
            env={**os.environ, "CGO_ENABLED": "1", "GOWORK": "off"},
            encoding="utf-8",
        )
