package io.saltload;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses MAIN = new ClassFileImporter().importPath("target/classes");
  private static final List<String> ORDER =
      List.of(
          "internal",
          "key",
          "input",
          "table",
          "job",
          "build",
          "verify",
          "ledger",
          "load",
          "report",
          "cli",
          "local",
          "bench");

  @Test
  void eachPackageUsesOnlyThoseAboveIt() {
    assertThat(MAIN.getPackage("io.saltload").getSubpackages())
        .extracting(found -> found.getRelativeName())
        .containsExactlyInAnyOrderElementsOf(ORDER);
    for (int i = 0; i < ORDER.size() - 1; i++) {
      String[] below =
          ORDER.stream().skip(i + 1L).map(name -> "io.saltload." + name).toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage("io.saltload." + ORDER.get(i))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(below)
          .check(MAIN);
    }
  }

  @Test
  void keysNeedOnlyTheJdkAndAHash() {
    classes()
        .that()
        .resideInAPackage("io.saltload.key")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.saltload.key", "java..", "org.apache.commons.codec..", "org.jspecify..")
        .check(MAIN);
  }

  @Test
  void theLibraryNeedsNoMapReduceAndNothingBundled() {
    classes()
        .that()
        .resideInAnyPackage("io.saltload.table", "io.saltload.internal")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.saltload",
            "io.saltload.key",
            "io.saltload.table",
            "io.saltload.internal",
            "java..",
            "org.jspecify..",
            "org.apache.hadoop.hbase",
            "org.apache.hadoop.hbase.client",
            "org.apache.hadoop.hbase.filter",
            "org.apache.hadoop.hbase.security",
            "org.apache.hadoop.hbase.io..",
            "org.apache.hadoop.hbase.regionserver")
        .check(MAIN);
  }

  @Test
  void onlyMainExits() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.cli\\.(Main|Program)")
        .should()
        .callMethod(System.class, "exit", int.class)
        .check(MAIN);
  }
}
