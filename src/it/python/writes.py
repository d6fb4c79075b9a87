"""The options and the refusals of a write."""
import sys

from pyspark.sql import functions as F

from common import fails, read, readings, result, session, write

spark = session({"spark.driver.maxResultSize": "1m", "spark.serializer": "org.apache.spark.serializer.KryoSerializer"})
table = sys.argv[1]
rows = readings(spark, 3000)
keys = dict(time="t", id="id")

assert write(rows, table, dry_run=True, **keys)["status"] == "dry-run"
first = write(rows, table, "errorifexists", regions=4, **keys)
assert (first["verified"], first["loaded"], len(first["regions"]), first["writer"]) == (True, 3000, 4, "rows"), first
fails(lambda: write(rows, table, "errorifexists", **keys), "exists", "append")
fails(lambda: write(rows, table, "overwrite", **keys), "needs --from and --to")
fails(lambda: rows.write.format("saltload").options(table=table, **keys).saveAsTable("copy"), "save()")
fails(lambda: write(rows.limit(0), table, **keys), "No record in the DataFrame")
assert write(rows.where("n < 0"), table, allow_empty=True, **keys)["status"] == "empty"

broken = rows.withColumn("id", F.expr("if(n = 2500, null, id)"))
fails(lambda: write(broken, table, **keys), "1 of 3,000 record(s) were rejected", "the DataFrame, row 2501")
assert result(rows)["status"] == "failed"
kept = write(broken, table, max_rejects=1, verify="files", **keys)
assert (kept["proof"], spark.read.json(kept["rejects"]).first().n) == ("files", "2500"), kept
twice = rows.union(rows.where("n = 7").withColumn("n", F.lit(-1)))
fails(lambda: write(twice, table, **keys), "conflict", "row 8 and the DataFrame, row 3001")
assert write(twice, table, on_conflict="last", mode="put", writer="hbase", **keys)["overwritten"] == 1
fails(lambda: write(rows.withColumn("n", F.expr("if(n = 2999, raise_error('no such reading'), n)")), table, **keys), "Spark's job", "no such reading")

fails(lambda: write(rows.selectExpr("*", "array(named_struct('x', 1, 'x', 2)) s"), table, **keys), 'two fields named "x"')

hour = {"from": "2024-01-01T00:00:00Z", "to": "2024-01-01T01:00:00Z"}
assert write(rows.where("n < 10"), table, "overwrite", **keys, **hour)["removed"] == 50
assert read(spark, table).count() == 2950

assert write(rows, table + "_stock", regions=1, compression="gz", block_encoding="row_index_v1", **keys)["writer"] == "hbase"

# Far more than the driver may be sent, sorted, so that only a sample from all through it cuts even regions.
wide = readings(spark, 60_000, 2).selectExpr("lpad(n, 6, '0') k", "sha2(cast(n as string), 512) v")
own = write(wide, table + "_own", key_template="{k}", regions=4, family="d\nspare")
assert own["loaded"] == 60_000 and own["skew"] < 1.6, own
assert read(spark, table + "_own").where("k = '000042'").first().saltload_key == "000042"
