import subprocess
import sys


def test_serving_loads_no_large_library_that_only_some_jobs_need():
    code = "import sys, bot.cli, bot.hosting.process; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"alembic", "matplotlib", "numpy", "icepool", "chardet", "xlsxwriter", "jinja2"} & set(
        loaded.split()
    )
