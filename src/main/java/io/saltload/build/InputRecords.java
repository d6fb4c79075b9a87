package io.saltload.build;

import static java.util.stream.Collectors.toList;

import io.saltload.build.rows.RowRules;
import io.saltload.input.InputHeads;
import io.saltload.input.source.InputSlice;
import io.saltload.input.source.RecordSource;
import java.util.List;
import org.apache.hadoop.fs.Path;

/** A load's records and the rules that make rows of them, in a form that travels to tasks. */
final class InputRecords {
  final RowRules rules;
  private final List<RecordSource> sources;
  private final transient List<Path> folders;

  InputRecords(InputHeads heads, RowRules rules) {
    this.rules = rules;
    sources = heads.sources();
    folders =
        heads.files().stream().map(file -> file.path().getParent()).distinct().collect(toList());
  }

  /** Returns the folders of the files. Only the driver knows them. */
  List<Path> folders() {
    return folders;
  }

  RecordSource sourceOf(InputSlice slice) {
    return sources.get(slice.source);
  }

  boolean mayPadValues(InputSlice slice) {
    return rules.input.trim == null && sourceOf(slice).mayPadValues();
  }
}
