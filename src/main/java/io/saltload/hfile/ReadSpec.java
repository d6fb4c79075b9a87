package io.saltload.hfile;

import io.saltload.mapping.RowRules;
import io.saltload.platform.Json;
import io.saltload.source.RecordSource;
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
