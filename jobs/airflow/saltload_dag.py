"""One hourly Airflow DAG for each Saltload job file in the feeds folder.

Settings come from the environment of Airflow's processes:

    SALTLOAD_COMMAND        how to start Saltload; default "hadoop jar saltload.jar"
    SALTLOAD_FEEDS          the folder of job files; default feeds/ beside this file
    SALTLOAD_RETRY_SECONDS  the wait before a retry; default 300
"""

import json
import os
import shlex
import subprocess
from datetime import datetime, timedelta, timezone
from pathlib import Path

from airflow.exceptions import AirflowException, AirflowFailException
from airflow.sdk import DAG, BaseOperator
from airflow.timetables.interval import CronDataIntervalTimetable

BAD_OPTIONS_OR_DATA = (2, 3)


class SaltloadOperator(BaseOperator):
    """Loads the run's data interval, and returns Saltload's JSON result as XCom."""

    def __init__(self, *, job_file: Path, **kwargs):
        super().__init__(**kwargs)
        self.job_file = str(job_file)
        self._process = None

    def execute(self, context):
        # A list and no shell, so nothing in a path or value is expanded.
        # A backfill of one window, so that the job file's input may hold date patterns.
        command = shlex.split(os.environ.get("SALTLOAD_COMMAND", "hadoop jar saltload.jar")) + [
            "backfill", "--job", self.job_file, "--every", "1h", "--json",
            "--from", context["data_interval_start"].isoformat(),
            "--to", context["data_interval_end"].isoformat(),
        ]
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
        if code in BAD_OPTIONS_OR_DATA:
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
        start_date=datetime(2000, 1, 1, tzinfo=timezone.utc),
        catchup=False,
        max_active_runs=4,
        tags=["saltload"],
    ):
        SaltloadOperator(
            task_id="load",
            job_file=feed,
            retries=3,
            retry_delay=timedelta(seconds=int(os.environ.get("SALTLOAD_RETRY_SECONDS", "300"))),
        )
