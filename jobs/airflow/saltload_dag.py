"""Two Airflow DAGs for each Saltload job file in the feeds folder.

saltload_NAME runs every hour, and loads all that is new in the feed: late files and late records
too, so a missed hour needs no run of its own. If the job file's input has a date pattern, its
"from" is the first hour to look at. A job file that sets "replace" replaces one hour in each run,
starting at its "from", or else at the hour in which it last changed.

saltload_NAME_upkeep runs every day. It cleans the work folder, and deletes old rows if there is
a job file NAME.retention.

Settings come from the environment of Airflow's processes:

    SALTLOAD_COMMAND        how to start Saltload; default "hadoop jar saltload.jar"
    SALTLOAD_FEEDS          the folder of job files; default feeds/ beside this file
    SALTLOAD_METRICS        a folder for each task's metrics, such as the node exporter's; default none
    SALTLOAD_CLEAN_AFTER    how long a write can be undone; default 7d
    SALTLOAD_RETRY_SECONDS  the wait before a retry; default 300
"""

import json
import os
import re
import shlex
import subprocess
from datetime import datetime, timedelta, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

from airflow.exceptions import AirflowException, AirflowFailException
from airflow.sdk import DAG, BaseOperator
from airflow.timetables.interval import CronDataIntervalTimetable

BAD_OPTIONS_DATA_OR_BUG = (2, 3, 6)
HOUR = timedelta(hours=1)


def settings(job_file: Path, name: str) -> list[str]:
    return re.findall(rf"^[ \t]*{name}(?![\w-])[ \t]*[=:]?[ \t]*(.*?)\s*$", job_file.read_text(encoding="utf-8-sig"), re.MULTILINE)


def replaces(job_file: Path) -> bool:
    return any(value.lower() != "false" for value in settings(job_file, "replace"))


def has_windows(job_file: Path) -> bool:
    # Braces with a comma in them are a glob.
    return replaces(job_file) or any(re.search(r"\{[^{},]+}", path) for path in settings(job_file, "input"))


def first_hour(job_file: Path) -> datetime:
    found = next(iter(settings(job_file, "from")), "")
    if not found:
        changed = datetime.fromtimestamp(job_file.stat().st_mtime, timezone.utc)
        return changed.replace(minute=0, second=0, microsecond=0)
    try:
        start = datetime.fromisoformat(found.replace("Z", "+00:00"))
    except ValueError:
        raise ValueError(f"{job_file}: cannot read from = {found}; write it as 2024-03-01T00:00:00Z") from None
    if start.tzinfo:
        return start
    zone = next(iter(settings(job_file, "zone")), "Z")
    return start.replace(tzinfo=datetime.strptime(zone, "%z").tzinfo if re.fullmatch(r"Z|[+-].*", zone) else ZoneInfo(zone))


def interval(context) -> tuple[datetime, datetime]:
    """A run that was triggered by hand may have no interval, and then has the last whole hour."""
    if context.get("data_interval_start"):
        return context["data_interval_start"], context["data_interval_end"]
    end = context["dag_run"].run_after.astimezone(timezone.utc).replace(minute=0, second=0, microsecond=0)
    return end - HOUR, end


class SaltloadOperator(BaseOperator):
    """Runs one command on a job file, and returns Saltload's JSON result as XCom."""

    def __init__(self, *, job_file: Path, words: list[str] | None = None, **kwargs):
        super().__init__(retries=3, retry_delay=timedelta(seconds=int(os.environ.get("SALTLOAD_RETRY_SECONDS", "300"))), **kwargs)
        self.job_file = str(job_file)
        self.words = words
        self._process = None

    def load_words(self, context) -> list[str]:
        job_file = Path(self.job_file)
        if not has_windows(job_file):
            return ["load", "--only-new"]
        start, end = interval(context)
        conf = context["dag_run"].conf or {}
        if replaces(job_file):
            words = ["--every", "1h", "--from", str(conf.get("from", start.isoformat()))]
        else:
            # One window for all hours since the job file's "from". A file that is loaded is not opened again.
            words = ["--only-new", "--allow-missing", "--every", "9999d"]
            words += ["--from", str(conf["from"])] if "from" in conf else []
        return ["backfill", *words, "--to", str(conf.get("to", end.isoformat()))]

    def execute(self, context):
        # A list and no shell, so nothing in a path or value is expanded.
        command = shlex.split(os.environ.get("SALTLOAD_COMMAND", "hadoop jar saltload.jar"))
        command += [*(self.words or self.load_words(context)), "--job", self.job_file, "--json"]
        if "SALTLOAD_METRICS" in os.environ:
            command += ["--metrics", str(Path(os.environ["SALTLOAD_METRICS"], f"{self.dag_id}.{self.task_id}.prom"))]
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
        start_date=first_hour(feed).astimezone(timezone.utc) if has_windows(feed) else None,
        catchup=replaces(feed),
        max_active_runs=4 if replaces(feed) else 1,
        tags=["saltload"],
    ):
        SaltloadOperator(task_id="load", job_file=feed)

    with DAG(
        dag_id=f"saltload_{feed.stem}_upkeep",
        schedule=CronDataIntervalTimetable("30 3 * * *", timezone="UTC"),
        catchup=False,
        max_active_runs=1,
        tags=["saltload"],
    ):
        SaltloadOperator(task_id="clean", job_file=feed, words=["clean", "--older-than", os.environ.get("SALTLOAD_CLEAN_AFTER", "7d")])
        if feed.with_suffix(".retention").exists():
            SaltloadOperator(task_id="retain", job_file=feed.with_suffix(".retention"), words=["delete"])
