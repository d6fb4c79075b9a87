"""Reads tables of each key order and cell format, and holds queries that are pushed down to the same ones on rows in memory."""
import itertools
import random
import sys

from common import fails, read, session, write

spark = session({"spark.sql.adaptive.enabled": "false", "spark.sql.codegen.wholeStage": "false"})
# About the change of calendar, local mean time, 1970 and a repeated hour.
MILLIS = [start + step for start in (-12219724800000, -3000000000000, -2, 1729989000000) for step in (0, 1, 2, 3, 3600000)]
SITES = ["a", "A", "a|b", "é\\", "a.*"]
source = spark.createDataFrame(
    [(millis, site, unit, n) for n, (millis, site, unit) in enumerate(itertools.product(MILLIS, SITES, (-1, 7, 70)))],
    "millis long, `the site` string, unit int, n long",
).selectExpr(
    "timestamp_millis(millis) t", "`the site`", "unit", "n", "if(n % 3 = 0, null, n / 8) x", "cast(n / 4 as float) f",
    "cast(n / 8 as decimal(9, 3)) price", "n % 2 = 0 yes", "unhex('ff00') raw", "if(n = 150, 'once', null) rare",
).localCheckpoint()
SCHEMA = ("struct<saltload_time:timestamp,the site:string,unit:int,f:float,n:bigint,price:decimal(38,18),"
          "rare:string,raw:binary,t:string,x:double,yes:boolean>")


def condition(rng, depth=0):
    def moment():
        return f"timestamp_micros({rng.choice(MILLIS) * 1000 + rng.choice([0, 0, 0, -1, 1, 500])})"

    def site():
        return "'" + rng.choice(SITES + ["", "none", "\t"]).replace("\\", "\\\\") + "'"

    kind = rng.randrange(4 if depth == 0 else 0, 9 if depth < 3 else 5)
    if kind >= 5:
        word = ["and", "and", "or", "and not"][kind - 5]
        return f"({condition(rng, depth + 1)} {word} {condition(rng, depth + 1)})"
    return rng.choice([
        f"saltload_time {rng.choice(['<', '<=', '>', '>=', '=', '<=>', '!='])} {moment()}",
        f"saltload_time {rng.choice(['<', '<=', '>', '>='])} {moment()}",
        f"saltload_time in ({moment()}, {moment()}, null)",
        f"`the site` {rng.choice(['=', '=', '<=>', '>', 'like'])} {site()}".replace("like 'é\\\\'", "like 'a%'"),
        f"`the site` in ({site()}, {site()})",
        f"unit {rng.choice(['=', '=', '<'])} {rng.choice([-1, 7, 70, 8])}",
        rng.choice(["x is null", "n < 100", "rare is not null", "unit in (7, 70)", "`the site` <=> null"]),
    ])


def rows_of(frame):
    return sorted(map(repr, frame.collect()))


def scan_of(frame):
    """Runs a query, and returns the rows that its scan gave and its plan."""
    frame.collect()
    plan = frame._jdf.queryExecution().executedPlan()
    return plan.collectLeaves().head().metrics().apply("numOutputRows").value(), plan.toString()


spark.conf.set("spark.sql.maxMetadataStringLength", 1000)
for seed, (order, cells) in enumerate(itertools.product(["time-first", "id-first"], ["columns", "packed"])):
    table = f"{sys.argv[1]}_{seed}"
    write(source, table, time="t", id="the site,unit", types="schema", key_order=order, cells=cells, buckets=3, regions=2)
    stored = read(spark, table)
    assert stored.schema.simpleString() == SCHEMA, stored.schema.simpleString()
    values = ["`the site`", "unit", "n", "x", "f", "cast(price as decimal(9, 3)) price", "yes", "raw", "rare"]
    assert rows_of(stored.selectExpr("unix_micros(saltload_time) at", *values)) == rows_of(source.selectExpr("unix_micros(t) at", *values))

    spark.sql(f"create table {table} using saltload options (table '{table}')")
    count, plan = scan_of(spark.sql(f"select x from {table} where saltload_time >= timestamp_millis(1729989000001) and `the site` = 'a' and unit = 7"))
    assert count == 4 and "EqualTo(unit,7)" in plan and "GreaterThanOrEqual(saltload_time" in plan and "price" not in plan.split("ReadSchema")[1], (count, plan)
    assert read(spark, table, where="unit=70", **{"from": "2024-01-01"}).where("`the site` = 'a'").count() == 5

    rng = random.Random(seed)
    in_memory = stored.localCheckpoint()
    for _ in range(25):
        spark.conf.set("spark.sql.datetime.java8API.enabled", rng.random() < 0.5)
        spark.conf.set("spark.sql.session.timeZone", rng.choice(["UTC", "Europe/Berlin", "America/Sitka"]))
        where = condition(rng)
        picked = rng.sample(["unix_micros(saltload_time)", "`the site`", "unit", "x", "rare", "n", "1"], rng.randint(1, 3))
        assert rows_of(spark.table(table).where(where).selectExpr(picked)) == rows_of(in_memory.where(where).selectExpr(picked)), (table, where, picked)

assert read(spark, table, "N string, absent int").where("N = '299'").collect() == [("299", None)]
fails(lambda: read(spark, table, "rare int").collect(), 'Cannot read "once" in the column "rare"')
fails(lambda: read(spark, table, "raw string").collect(), "such as binary")
fails(lambda: read(spark, table, "t timestamp"), "cast that")
fails(lambda: read(spark, "nowhere"), "Table nowhere does not exist")
fails(lambda: read(spark, table, latest=True), "has no option")

padded = spark.sql("select timestamp'2024-01-01' t, * from values ('7'), ('007') as ids(id)")
write(padded, table + "_padded", time="t", id="id", types="id=int", regions=1)
assert sorted(row.id for row in read(spark, table + "_padded").collect()) == ["007", "7"]
