package io.saltload.input;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.cli.LocalBuild;
import io.saltload.testing.Sample;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLinesTest {
  @TempDir File folder;

  private LocalBuild build(String name, String text) throws IOException {
    return new LocalBuild(
        folder, Sample.write(folder, name, text.replace('\'', '"')), "--time at.t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.jsonl", "a.json", "part-0"})
  void flattensObjectsAndKeepsSourceText(String name) throws IOException {
    assertThat(
            build(
                    name,
                    "\uFEFF{'at':{'T':1700000000000},'n':1.50e3,'list':[1, {'a':"
                        + " 2}],'none':null,'s':'\\u00e9\\n"
                        + "','ok':true,'e':{ },'E':''}\r\n\r\n")
                .cells())
        .containsExactly(
            Map.of(
                "d:at.t",
                "1700000000000",
                "d:n",
                "1.50e3",
                "d:list",
                "[1, {\"a\": 2}]",
                "d:s",
                "é\n",
                "d:ok",
                "true",
                "d:e",
                "{ }",
                "d:E",
                ""));
  }

  @Test
  void storesFieldsThatTheSampleNeverSaw() throws IOException {
    String text =
        IntStream.range(0, 1200)
            .mapToObj(i -> "{'at.t':" + (Sample.START + i) + ",'f" + i + "':" + i + "}\n")
            .collect(joining());
    assertThat(build("a.jsonl", text).cells().get(1199))
        .containsEntry("d:f1199", "1199")
        .hasSize(2);
  }

  @Test
  void rejectsWhatIsNotOneSoundObject() throws IOException {
    String time = "{'at.t':1700000000000";
    List<String> reasons =
        build(
                "a.jsonl",
                String.join(
                    "\n",
                    time + "}",
                    time,
                    time + "} {}",
                    "7",
                    time + ",'at':{'t':1}}",
                    "{'x':1}",
                    time + ",'s':'\\ud800'}",
                    time + ",'deep':" + "[".repeat(64) + "]".repeat(64) + "}",
                    time + ",'deep':" + "[".repeat(63) + "]".repeat(63) + "}"))
            .reasons();
    List<String> expected =
        List.of(
            ":2 .*not one JSON",
            ":3 .*--format json",
            ":4 .*start with",
            ":5 two fields",
            ":6 .*lacks the time",
            ":7 .*surrogate",
            ":8 .*64 levels");
    assertThat(reasons)
        .zipSatisfy(expected, (reason, pattern) -> assertThat(reason).containsPattern(pattern));
  }
}
