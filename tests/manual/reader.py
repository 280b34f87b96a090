"""Follows a page's examples as a reader would, in the current folder.

- A block that names a file is written there. A `pyproject.toml` is then installed, as by pip.
- A `console` block has commands and their output, in which a line of `...` skips lines.
- A `python` block is a doctest.
- An `sh` block sets Buckler up or starts the table, and other tests run those.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import buckler
from manual.blocks import blocks

_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)


class Reader:
    def __init__(self, run, **variables):
        """`run` is the fixture of that name, and `variables` are set in the shell."""
        self.run, self.names, self.has_plugin = run, {}, False
        self.variables = variables | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": os.pathsep.join(
                [".", *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
            ),
            "PYTHONIOENCODING": "utf-8",
            "COLUMNS": "100",
            "no_proxy": "127.0.0.1",
        }

    def follow(self, page):
        for language, file, text in blocks(page):
            if file:
                self.write(file, text)
            elif language == "console":
                for command, shown in _COMMAND.findall(text):
                    self.check(command, shown)
            elif language == "python":
                test = doctest.DocTestParser().get_doctest(text, self.names, page.name, None, 0)
                failed, tried = doctest.DocTestRunner().run(test, clear_globs=False)
                assert tried and not failed
                self.names = test.globs
            else:
                assert language == "sh", f"nothing runs this block:\n{text}"

    def write(self, file, text):
        Path(file).write_text(text, "utf-8")
        if file == "pyproject.toml":
            self._install(tomllib.loads(text)["project"])
        elif file.endswith(".yaml") and not self.has_plugin:
            assert buckler.load(file, part=True).combatants

    def _install(self, project):
        """Python finds a package's entry points in such a folder. test_install.py uses pip."""
        record = Path(f"{project['name'].replace('-', '_')}-{project['version']}.dist-info")
        record.mkdir(exist_ok=True)
        (record / "METADATA").write_text(f"Name: {project['name']}\n")
        with (record / "entry_points.txt").open("w") as points:
            for group, named in project["entry-points"].items():
                print(
                    f"[{group}]", *(f"{k} = {v}" for k, v in named.items()), sep="\n", file=points
                )
        self.has_plugin = True

    def check(self, command, shown=""):
        printed = self.printed(command)
        lines = shown.splitlines()
        pattern = "".join(r"(.*\n)*?" if s.strip() == "..." else re.escape(s) + "\n" for s in lines)
        assert not shown or re.fullmatch(pattern, printed.rstrip("\n") + "\n"), (
            f"{command}\n{printed}"
        )

    def printed(self, command):
        """A plain `buckler` command runs in this process, which saves its start-up."""
        program, *args = shlex.split(command.replace("\\\n", ""))
        if program == "buckler" and not self.has_plugin and not {"|", ">"} & set(args):
            status, out, err = self.run(*args)
        else:
            env = os.environ | self.variables
            ran = subprocess.run(
                command, shell=True, env=env, capture_output=True, encoding="utf-8"
            )
            status, out, err = ran.returncode, ran.stdout, ran.stderr
        assert status == 0, f"{command}\n{out}{err}"
        return out
