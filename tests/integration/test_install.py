"""littlefox as a user installs it: with plain pip, outside the checkout, into a directory that it may not write to."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.install

ROOT = Path(__file__).parents[2]
UV = [sys.executable, "-m", "uv"]


def run_command(*command, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | variables
    return subprocess.run(list(map(str, command)), cwd=cwd, env=environment, capture_output=True, text=True)


def check_command(*command, cwd):
    completed = run_command(*command, cwd=cwd)
    assert completed.returncode == 0, completed.stdout + completed.stderr


@pytest.fixture(scope="module")
def home_directory(tmp_path_factory):
    """An environment that lacks dbt and littlefox. uv links the other libraries from its cache, which saves minutes."""
    directory = tmp_path_factory.mktemp("install") / "Zoë's études"
    directory.mkdir()
    check_command(sys.executable, "-m", "venv", "env", cwd=directory)
    python = ["--python", directory / "env"]
    check_command(*UV, "pip", "install", *python, "-c", "requirements.lock", "-r", "pyproject.toml", cwd=ROOT)
    check_command(*UV, "pip", "uninstall", *python, "dbt-core", "dbt-duckdb", cwd=ROOT)
    return directory


def install_with_pip(home_directory, requirement):
    """Install `requirement`, and return the content of each installed file of the package."""
    pip = [home_directory / "env" / "bin" / "python", "-m", "pip"]
    check_command(*pip, "uninstall", "--yes", "littlefox", cwd=home_directory)
    check_command(*pip, "install", "--no-compile", requirement, cwd=home_directory)
    return read_package_files(home_directory)


def read_package_files(home_directory):
    paths = home_directory.glob("env/lib/*/site-packages/littlefox/**/*")
    return {path: path.read_bytes() for path in paths if path.is_file() and path.suffix != ".pyc"}


def test_a_wheel_runs_the_demo_and_a_git_url_installs_the_same_files(home_directory):
    check_command("git", "clone", ROOT, "clone", cwd=home_directory)
    check_command(sys.executable, "-m", "pip", "wheel", "--no-deps", "./clone", cwd=home_directory)
    wheel_files = install_with_pip(home_directory, next(home_directory.glob("littlefox-*.whl")))
    check_command(home_directory / "env" / "bin" / "littlefox", "demo", cwd=home_directory)
    assert len(list(home_directory.glob("out/demo/*/report.html"))) == 2
    assert read_package_files(home_directory) == wheel_files
    assert install_with_pip(home_directory, f"git+{ROOT.as_uri()}") == wheel_files


def test_a_missing_interpreter_gets_one_line(tmp_path):
    check_command("git", "clone", ROOT, ".", cwd=tmp_path)
    (tmp_path / ".python-version").write_text("3.99\n")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    completed = run_command("scripts/install.sh", "dev", cwd=tmp_path, PATH=path, UV_PYTHON_DOWNLOADS="never")
    assert completed.returncode == 1
    assert completed.stderr.count("\n") == 1 and "install Python 3.99" in completed.stderr
