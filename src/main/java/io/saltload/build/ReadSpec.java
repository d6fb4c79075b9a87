package io.saltload.build;

import io.saltload.build.rows.RowRules;
import io.saltload.input.RecordSource;
import io.saltload.job.Json;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** What a task needs to read records and make rows of them. */
final class ReadSpec {
  final RowRules rules;
  final List<RecordSource> sources;

  ReadSpec(RowRules rules, List<RecordSource> sources) {
    this.rules = rules;
    this.sources = sources;
  }

  static RowRules rulesIn(Configuration conf) {
    return Json.stored(conf, ReadSpec.class).rules;
  }
}
