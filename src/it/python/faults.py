"""Tasks that fail, dawdle or take their executor with them."""
import os
import random
import signal
import sys
import time

from pyspark import TaskContext

from common import fails, read, session, write

spark = session({"spark.speculation.interval": "200ms", "spark.speculation.efficiency.enabled": "false"})
table, marks = sys.argv[1:]
os.mkdir(marks)


def kill_executors():
    """Those that this test's own worker has started, and no other."""
    def parent(pid):
        return int(open(f"/proc/{pid}/stat").read().rsplit(")", 1)[1].split()[1])

    def children(pid):
        return [int(child) for thread in os.listdir(f"/proc/{pid}/task") for child in open(f"/proc/{pid}/task/{thread}/children").read().split()]

    own = os.getpid()
    while b"CoarseGrainedExecutorBackend" not in open(f"/proc/{own}/cmdline", "rb").read():
        own = parent(own)
    for executor in sorted(children(parent(own)), key=lambda pid: pid == own):
        os.kill(executor, signal.SIGKILL)
    os._exit(1)


def frame(name, fault, value):
    """Rows in another order each time. The last partition, which no sample reaches, meets the fault once, half way through."""
    def rows(part, _):
        numbers = list(range(500 * part, 500 * part + 500))
        random.SystemRandom().shuffle(numbers)
        for at, n in enumerate(numbers):
            if (part, at) == (5, 250) and not os.path.exists(f"{marks}/{name}"):
                open(f"{marks}/{name}", "w").close()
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
assert len({retried[n] for n in range(2500, 3000)}) == 1, "all of a partition's rows are of one attempt"
started = time.time()
assert load("speculated", lambda: time.sleep(120), str) == expected
assert time.time() - started < 120
assert load("lost", kill_executors, str) == expected
fails(lambda: load("unstable", kill_executors, attempt), "had other rows", "loaded no row")
assert read(spark, table + "unstable").count() == 0
assert load("unstable", kill_executors, str) == expected
