"""What the test programs share."""
import json

from pyspark.sql import SparkSession


def session(settings=None):
    return SparkSession.builder.config(map=settings or {}).getOrCreate()


def named(options):
    return {name.replace("_", "-"): value for name, value in options.items()}


def result(frame):
    return json.loads(frame.sparkSession.table("saltload_result").first().value)


def write(frame, table, save="append", **options):
    """Returns the result. An underscore in an option's name stands for a dash."""
    frame.write.format("saltload").mode(save).options(table=table, **named(options)).save()
    return result(frame)


def read(spark, table, schema=None, **options):
    return spark.read.load(format="saltload", schema=schema, table=table, **named(options))


def fails(action, *parts):
    try:
        action()
    except Exception as failure:
        assert all(part in str(failure) for part in parts), str(failure)[:1000]
    else:
        raise AssertionError(f"No failure with {parts}")


def readings(spark, rows, partitions=4):
    return spark.range(0, rows, 1, partitions).selectExpr(
        "timestamp_seconds(1704067200 + id * 60) t", "concat('s', id % 7) id", "id n"
    )
