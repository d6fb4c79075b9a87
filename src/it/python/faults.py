"""Tasks that fail, dawdle or take their executor with them."""
import os
import random
import signal
import sys
import threading
import time
from pathlib import Path

from pyspark import TaskContext

from common import fails, read, session, write

spark = session({"spark.speculation.interval": "200ms", "spark.speculation.efficiency.enabled": "false"})
table, marks = sys.argv[1:]
os.mkdir(marks)


def executor():
    """Returns the process of the executor that started this Python worker."""
    pid = os.getpid()
    while b"CoarseGrainedExecutorBackend" not in Path(f"/proc/{pid}/cmdline").read_bytes():
        pid = int(Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[1])
    return pid


def kill_executor():
    os.kill(executor(), signal.SIGKILL)
    os._exit(1)


def claim(mark):
    try:
        os.mkdir(f"{marks}/{mark}")
        return True
    except FileExistsError:
        return False


def frame(name, fault, value):
    """Rows in another order each time. The fault comes once: half way through a partition that no sample reaches, in an executor that has done another."""
    def rows(part, _):
        has_output = not claim(f"{TaskContext.get().stageId()}-{executor()}")
        numbers = list(range(500 * part, 500 * part + 500))
        random.SystemRandom().shuffle(numbers)
        for at, n in enumerate(numbers):
            if part >= 2 and at == 250 and has_output and claim(name):
                fault()
            yield 1704067200 + n, "s", value(n)

    return spark.sparkContext.parallelize([], 6).mapPartitionsWithIndex(rows).toDF("t long, id string, v string")


def load(name, fault, value):
    outcome = write(frame(name, fault, value), table + name, time="t", id="id", regions=2, load_id=name)
    assert os.path.exists(f"{marks}/{name}") and outcome["verified"] and outcome["read"] == outcome["loaded"] == 3000, outcome
    return {int(row.t) - 1704067200: row.v for row in read(spark, table + name).collect()}


def attempt(n):
    return str(TaskContext.get().taskAttemptId())


expected = {n: str(n) for n in range(3000)}
retried = load("retried", lambda: 1 / 0, attempt)
assert len(set(retried.values())) == 6, "all of a partition's rows are of one attempt"
# The first attempt never ends, so only a speculative one can finish the write.
assert load("speculated", lambda: threading.Event().wait(), str) == expected
assert load("lost", kill_executor, str) == expected
fails(lambda: load("unstable", kill_executor, attempt), "had other rows", "loaded no row")
assert read(spark, table + "unstable").count() == 0
assert load("unstable", kill_executor, str) == expected


def after_a_loss(part, rows):
    """Takes the executor of partition 1 away once the other has done partition 0, and with it some of the shuffle that both read."""
    if TaskContext.get().getLocalProperty("spark.job.description").startswith("saltload build") and claim(f"dealt-{part}") and part == 1:
        while not os.path.exists(f"{marks}/dealt-2"):
            time.sleep(0.05)
        kill_executor()
    return (row for _, row in rows)


dealt = (
    spark.sparkContext.parallelize(range(3000), 6)
    .map(lambda n: (random.SystemRandom().randrange(6), (1704067200 + n, "s")))
    .partitionBy(6, lambda part: part)
    .mapPartitionsWithIndex(after_a_loss)
    .toDF("t long, id string")
)
fails(lambda: write(dealt, table + "dealt", time="t", id="id", regions=2), "had other rows")
