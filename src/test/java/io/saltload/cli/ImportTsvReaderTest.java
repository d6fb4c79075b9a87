package io.saltload.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.testing.Run;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImportTsvReaderTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "-Dimporttsv.columns=HBASE_ROW_KEY,HBASE_TS_KEY,d:a t in; HBASE_TS_KEY",
        "-Dimporttsv.columns=HBASE_ROW_KEY,d:a,HBASE_CELL_TTL t in; HBASE_CELL_TTL",
        "-Dimporttsv.columns=HBASE_ROW_KEY,d:a -Dimporttsv.mapper.class=my.Mapper t in;"
            + " importtsv.mapper.class",
        "-Dimporttsv.columns=HBASE_ROW_KEY,d:a -Dimporttsv.timestamp=5 t in; importtsv.timestamp",
        "-Dimporttsv.columns=HBASE_ROW_KEY,d:a -Dimporttsv.seperator=, t in; importtsv.seperator",
        "-Dimporttsv.columns=HBASE_ROW_KEY,d:a -Dimporttsv.separator=ab t in; one byte",
        "-Dimporttsv.columns=d:a,d:b t in; HBASE_ROW_KEY once",
        "-Dimporttsv.columns=HBASE_ROW_KEY,d:a,d:a t in; column once",
        "t in; importtsv.columns",
        "-Dimporttsv.columns=HBASE_ROW_KEY,d:a t; a table and an input",
      })
  void whatItCannotDoIsRefusedByName(String line, String name) {
    assertThat(Run.offline(Run.words("importtsv " + line)).exits(2).err).contains(name);
  }
}
