package io.saltload.export;

import io.saltload.internal.client.DecodedRow;
import io.saltload.internal.layout.KeyRange;
import io.saltload.job.Job;
import io.saltload.job.Task;
import java.io.IOException;

/** Finds what the rows need of a schema. */
final class SurveyJob implements Job<KeyRange, Survey> {

  private final ExportSpec spec;

  SurveyJob(ExportSpec spec) {

    this.spec = spec;
  }

  @Override
  public Class<KeyRange> specType() {
    return KeyRange.class;
  }

  @Override
  public Class<Survey> reportType() {
    return Survey.class;
  }

  @Override
  public Survey run(KeyRange part, Task task) throws IOException {
    ExportRecords records = new ExportRecords(spec);
    Survey survey = new Survey();
    spec.query.read(part, task, row -> note(row, records, survey));
    return survey;
  }

  private static void note(DecodedRow row, ExportRecords records, Survey survey) {
    records
        .of(row)
        .forEach(
            (name, value) -> {
              Survey.Needs needs = survey.of(name);
              if (value != null) {
                needs.note(value, records.typed(name, value));
              }
            });
  }
}
