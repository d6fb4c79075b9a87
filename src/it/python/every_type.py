"""Writes a DataFrame of every type to tables and to Parquet, and prints the loads that should give the same cells."""
import sys

from common import session, write

spark = session({
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.parquet.int96RebaseModeInWrite": "CORRECTED",
    "spark.sql.session.timeZone": "UTC",
})
typed = spark.sql("""
    select id, t, cast(t as timestamp_ntz) + make_interval(0, 0, 0, 2) ntz, cast(t as date) day, id % 2 = 0 yes,
      cast(id - 128 as tinyint) tiny, cast(id * 99 as smallint) small, cast(id as int) whole, id * 900719925474099 big,
      cast(x as float) f, x, cast(x * 0 + id / 8 as decimal(9, 3)) price, cast(concat('1234567890123456789012345', id) as decimal(38, 7)) huge,
      text, cast(text as varchar(20)) bounded, unhex(concat('00ff', hex(id + 16))) bytes, array(x, null) numbers, array(t) times,
      map(text, id, 'b ', null) members, map(id, array(text)) numbered, array(named_struct('at', cast(t as date), 'raw', x'ff')) items,
      named_struct('a', id, 'in', named_struct('b', text, 'none', cast(null as int))) nest, if(id = 2, null, named_struct('c', 1.50)) maybe
    from values
      (0L, timestamp'2024-10-27 00:30:00', 21.5D, 'plain'), (1L, timestamp'2024-10-27 01:30:00.123456', 1e-9D, 'é "q" \\n 😀'),
      (2L, timestamp'1969-12-31 23:59:59.999999', double('NaN'), ''), (3L, timestamp'1500-02-20 12:00:00', -0.0D, ' padded '),
      (4L, timestamp'1899-12-31 23:00:00', 1.2345678901234567e300D, 'x'), (5L, timestamp'2024-03-31 01:00:00', double('-inf'), 'y')
      as given(id, t, x, text)
""")
nulls = spark.sql("select 6L id, timestamp'2024-01-01' t, timestamp_ntz'2024-01-01' ntz, date'2024-01-01' day")
frame = typed.unionByName(nulls, allowMissingColumns=True).repartition(3).localCheckpoint()

CASES = [
    ("UTC", dict(time="t", id="id")),
    ("Europe/Berlin", dict(time="t", id="id", types="schema", key_order="id-first")),
    ("America/Los_Angeles", dict(time="t")),
    ("Pacific/Chatham", dict(time="ntz", id="id", zone="Asia/Tokyo", types="schema", cells="packed")),
    ("Pacific/Kiritimati", dict(time="day", id="id", columns="id,nest.in.b=b,x,members.plain")),
    ("Europe/Berlin", dict(time="t", key_template="{id|md5}/{@time|micros}", types="schema")),
]
for number, (zone, options) in enumerate(CASES):
    table = f"{sys.argv[1]}_{number}"
    spark.conf.set("spark.sql.session.timeZone", zone)
    spark.conf.set("spark.sql.parquet.outputTimestampType", ["INT96", "TIMESTAMP_MICROS"][number % 2])
    frame.write.parquet(f"/{table}")
    assert write(frame, table + "_spark", regions=2, **options)["loaded"] == 7
    flags = " ".join(f"--{name.replace('_', '-')} {value}" for name, value in options.items())
    print(f"load --table {table} --input /{table} --regions 2 {flags}")
