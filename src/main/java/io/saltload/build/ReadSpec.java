package io.saltload.build;

import io.saltload.input.Dialect;
import io.saltload.job.Json;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** What a task needs to read records and make rows of them. */
final class ReadSpec {
  final RowRules rules;
  final List<Dialect> dialects;

  ReadSpec(RowRules rules, List<Dialect> dialects) {
    this.rules = rules;
    this.dialects = dialects;
  }

  static RowRules rulesIn(Configuration conf) {
    return Json.stored(conf, ReadSpec.class).rules;
  }
}
