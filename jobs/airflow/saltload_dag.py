"""One hourly Airflow DAG for each Saltload job file in the feeds folder.

A job file's "from", an ISO time, is the first hour to load. Every hour since then gets a run,
also those that passed while the scheduler was down.

A job file that sets "only-new" names a landing folder. Each run loads whatever is new there,
so it has no window, and missed hours need no run.

Settings come from the environment of Airflow's processes:

    SALTLOAD_COMMAND        how to start Saltload; default "hadoop jar saltload.jar"
    SALTLOAD_FEEDS          the folder of job files; default feeds/ beside this file
    SALTLOAD_RETRY_SECONDS  the wait before a retry; default 300
"""

import json
import os
import re
import shlex
import subprocess
from datetime import datetime, timedelta, timezone
from pathlib import Path

from airflow.exceptions import AirflowException, AirflowFailException
from airflow.sdk import DAG, BaseOperator
from airflow.timetables.interval import CronDataIntervalTimetable

BAD_OPTIONS_DATA_OR_BUG = (2, 3, 6)
HOUR = timedelta(hours=1)


def setting(job_file: Path, name: str) -> str | None:
    found = re.search(rf"^[ \t]*{name}(?![\w-])[ \t]*[=:]?[ \t]*(.*?)\s*$", job_file.read_text(encoding="utf-8-sig"), re.MULTILINE)
    return found and found[1]


def is_landing(job_file: Path) -> bool:
    only_new = setting(job_file, "only-new")
    return only_new is not None and only_new.lower() != "false"


def first_hour(job_file: Path) -> datetime:
    found = setting(job_file, "from")
    if not found:
        # Job files from before "from" was read: the hour in which the file last changed.
        changed = datetime.fromtimestamp(job_file.stat().st_mtime, timezone.utc)
        return changed.replace(minute=0, second=0, microsecond=0)
    try:
        start = datetime.fromisoformat(found.replace("Z", "+00:00"))
    except ValueError:
        raise ValueError(f"{job_file}: cannot read from = {found}; write it as 2024-03-01T00:00:00Z") from None
    return start if start.tzinfo else start.replace(tzinfo=timezone.utc)


def window(context) -> tuple[str, str]:
    """A run that was triggered by hand may have no interval: it loads the last whole hour, or its conf's."""
    run = context["dag_run"]
    conf = run.conf or {}
    if "from" in conf or "to" in conf:
        if not ("from" in conf and "to" in conf):
            raise AirflowFailException('Give the run\'s conf both "from" and "to", or neither')
        return str(conf["from"]), str(conf["to"])
    if context.get("data_interval_start"):
        return context["data_interval_start"].isoformat(), context["data_interval_end"].isoformat()
    end = run.run_after.astimezone(timezone.utc).replace(minute=0, second=0, microsecond=0)
    return (end - HOUR).isoformat(), end.isoformat()


class SaltloadOperator(BaseOperator):
    """Loads the run's data interval or a landing folder's new files, and returns Saltload's JSON result as XCom."""

    def __init__(self, *, job_file: Path, **kwargs):
        super().__init__(**kwargs)
        self.job_file = str(job_file)
        self._process = None

    def execute(self, context):
        if is_landing(Path(self.job_file)):
            words = ["load"]
        else:
            # A backfill of one window, so that the job file's input may hold date patterns.
            start, end = window(context)
            words = ["backfill", "--every", "1h", "--from", start, "--to", end]
        # A list and no shell, so nothing in a path or value is expanded.
        command = shlex.split(os.environ.get("SALTLOAD_COMMAND", "hadoop jar saltload.jar"))
        command += [*words, "--job", self.job_file, "--json"]
        last_line = ""
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace"
        ) as self._process:
            try:
                for line in self._process.stdout:
                    last_line = line.rstrip()
                    self.log.info("%s", last_line)
            except BaseException:
                self.on_kill()
                raise
        code = self._process.returncode
        if code in BAD_OPTIONS_DATA_OR_BUG:
            # No retry can mend these.
            raise AirflowFailException(f"Saltload exited {code}: {last_line}")
        if code != 0:
            raise AirflowException(f"Saltload exited {code}: {last_line}")
        return json.loads(last_line)

    def on_kill(self):
        # On SIGTERM, Saltload kills its MapReduce job.
        if self._process is not None:
            self._process.terminate()


feeds = Path(os.environ.get("SALTLOAD_FEEDS", Path(__file__).parent / "feeds"))
for feed in sorted(feeds.glob("*.properties")):
    with DAG(
        dag_id=f"saltload_{feed.stem}",
        # Airflow 3's default timetable gives each run an empty interval.
        schedule=CronDataIntervalTimetable("0 * * * *", timezone="UTC"),
        start_date=None if is_landing(feed) else first_hour(feed),
        catchup=not is_landing(feed),
        max_active_runs=4,
        tags=["saltload"],
    ):
        SaltloadOperator(
            task_id="load",
            job_file=feed,
            retries=3,
            retry_delay=timedelta(seconds=int(os.environ.get("SALTLOAD_RETRY_SECONDS", "300"))),
        )
