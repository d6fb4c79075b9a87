"""Writes the same rows twice under one name, and reads them back."""
import sys

from common import read, readings, session, write

spark = session()
if len(sys.argv) > 2:
    # In place of kinit, as a standalone Spark takes no --keytab.
    spark._jvm.org.apache.hadoop.security.UserGroupInformation.loginUserFromKeytab(*sys.argv[2:])
for _ in range(2):
    outcome = write(readings(spark, 2000), sys.argv[1], time="t", id="id", regions=3, load_id="nightly")
    assert outcome["verified"], outcome
    print(outcome["status"])
assert read(spark, sys.argv[1]).count() == 2000
