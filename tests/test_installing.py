"""What importing and installing do, and refuse."""

import subprocess
import sys

import esper
import pytest

import ecs_aircraft as air


def run_python(code, cwd=None):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, timeout=60, cwd=cwd)


@pytest.mark.parametrize(("name", "version", "least"), [("esper", "3.4", "3.9"), ("pymunk", "6.9.0", "7.4")])
def test_too_old_a_dependency_is_named_at_import(name, version, least):
    result = run_python(f"import {name}; {name}.version = {version!r}; import ecs_aircraft")
    assert (
        f"ImportError: ecs_aircraft needs {name} {least} or later, but {version} is installed"
        in result.stderr
    )


def test_an_esper_that_keeps_unchanged_queries_is_refused(monkeypatch):
    real, known = esper.get_component, {}

    def get_component(kind):
        if known.get(kind) != real(kind):
            known[kind] = real(kind)
        return known[kind]

    monkeypatch.setattr(esper, "get_component", get_component)
    worlds = esper.list_worlds()
    with pytest.raises(RuntimeError, match=r"cannot work with esper .* does not renew every query"):
        air.install(audio=air.Silent())
    assert esper.list_worlds() == worlds


def test_an_unrelated_pytest_run_imports_nothing_of_the_library(tmp_path):
    (tmp_path / "test_a.py").write_text(
        "import sys\n"
        "def test_a():\n"
        "    assert 'ecs_aircraft_pytest' in sys.modules\n"
        "    assert not {'ecs_aircraft', 'numpy', 'pymunk', 'esper'} & set(sys.modules)\n"
    )
    result = run_python("import pytest; raise SystemExit(pytest.main(['-q']))", cwd=tmp_path)
    assert result.returncode == 0, result.stdout
