package io.saltload.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the {@link InputCase cases} under src/test/cases on a cluster in memory: whole, and split
 * every few bytes.
 */
class InputCasesTest {
  @TestFactory
  List<DynamicTest> cases() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (File file : new TreeSet<>(FileUtils.listFiles(new File("src/test/cases"), null, false))) {
      for (String text : Files.readString(file.toPath()).split("(?m)^== ", -1)) {
        if (!text.isBlank()) {
          InputCase one = new InputCase(text);
          tests.add(
              DynamicTest.dynamicTest(
                  file.getName() + ": " + one.title,
                  () -> {
                    one.run(1 << 20);
                    one.run(23);
                  }));
        }
      }
    }
    assertThat(tests).isNotEmpty();
    return tests;
  }
}
