"""The manual's SLURM example, against a mock `sbatch` whose jobs run here, on loopback."""

import os
import re
import subprocess
import sys

import psutil
from conftest import ROOT

# The first job's time runs out as it begins its first shard. Later jobs run to the end.
SBATCH = """#!/bin/bash
echo job >>jobs
[ $(wc -l <jobs) = 1 ] && export PYTHONPATH="$PWD/expiring:$PYTHONPATH"
sed 's/^[^#].*dask_worker/exec &/' "$1" >"job-$$.sh"
bash "job-$$.sh" >/dev/null 2>&1 </dev/null &
echo $! >>pids
echo "Submitted batch job $!"
"""
EXPIRING = """
import os
from verifier.classes import census
census.tables = lambda _: os._exit(1)
"""
HERE = {
    'interface="ib0", scheduler_options={': (
        'nanny=False, worker_extra_args=["--host", "127.0.0.1", "--no-dashboard", '
        '"--dashboard-address", "127.0.0.1:0"], scheduler_options={"host": "127.0.0.1", '
    ),
    ":8787": ":0",
    "=128": "=1",
    'points=5, hypotheses=6, compute="ds,any,hard", n=2': "points=4, hypotheses=5",
}


def test_the_example_replaces_an_expired_job(tmp_path):
    (example,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/sweeps.md").read_text(), re.S)
    for there, here in HERE.items():
        assert there in example
        example = example.replace(there, here)
    for name, text in (("sbatch", SBATCH), ("scancel", "#!/bin/sh\n")):
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    (tmp_path / "expiring").mkdir()
    (tmp_path / "expiring/sitecustomize.py").write_text(EXPIRING)
    (tmp_path / "pids").touch()
    environment = os.environ | {
        "PATH": f"{tmp_path}:{os.environ['PATH']}",
        "DASK_DISTRIBUTED__DEPLOY__LOST_WORKER_TIMEOUT": "100ms",
    }
    try:
        done = subprocess.run(
            [sys.executable, "-c", example],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            timeout=240,
        )
    finally:
        for job in psutil.process_iter(["pid", "cwd"]):
            is_ours = str(job.pid) in (tmp_path / "pids").read_text().split()
            if is_ours and job.info["cwd"] == str(tmp_path):
                job.kill()
    assert "solved" in done.stdout and "3698" in done.stdout, done.stderr
    assert (tmp_path / "jobs").read_text().count("job") >= 2
