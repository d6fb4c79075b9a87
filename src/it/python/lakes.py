"""Loads a Delta and an Iceberg table after a delete and an update."""
import sys

from common import session, write

spark = session({
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension,org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.catalog.ice": "org.apache.iceberg.spark.SparkCatalog",
    "spark.sql.catalog.ice.type": "hadoop",
    "spark.sql.catalog.ice.warehouse": "/lakes",
    "spark.databricks.delta.snapshotPartitions": "1",
})
# Both keep the old rows in their files, and mark them as deleted elsewhere.
LAKES = {
    "delta": ("delta.`/lakes/delta`", "'delta.enableDeletionVectors' = 'true'"),
    "iceberg": ("ice.iceberg", "'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read'"),
}
for kind, (name, properties) in LAKES.items():
    spark.sql(f"""create table {name} using {kind} tblproperties ({properties})
                  as select timestamp_seconds(1704067200 + id) t, concat('s', id) id, 'old' v from range(0, 4, 1, 1)""")
    spark.sql(f"delete from {name} where id = 's2'")
    spark.sql(f"update {name} set v = 'new' where id = 's1'")
    assert write(spark.table(name), sys.argv[1] + kind, time="t", id="id", regions=2)["loaded"] == 3
