package io.saltload;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.filefilter.FalseFileFilter;
import org.apache.commons.io.filefilter.TrueFileFilter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses MAIN = new ClassFileImporter().importPath("target/classes");
  private static final List<String> ORDER =
      List.of(
          "internal",
          "table",
          "mapreduce",
          "job",
          "input",
          "ledger",
          "proof",
          "build",
          "write",
          "export",
          "cli",
          "local");

  @Test
  void eachPackageUsesOnlyThoseAboveIt() {
    assertThat(MAIN.getPackage("io.saltload").getSubpackages())
        .extracting(found -> found.getRelativeName())
        .containsExactlyInAnyOrderElementsOf(ORDER);
    for (int i = 0; i < ORDER.size() - 1; i++) {
      String[] below =
          ORDER.stream()
              .skip(i + 1L)
              .map(name -> "io.saltload." + name + "..")
              .toArray(String[]::new);
      noClasses()
          .that()
          .resideInAPackage("io.saltload." + ORDER.get(i) + "..")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(below)
          .check(MAIN);
    }
  }

  @Test
  void noPackagesDependOnEachOtherInACircle() {
    SlicesRuleDefinition.slices().matching("io.(**)").should().beFreeOfCycles().check(MAIN);
  }

  @Test
  void eachPackageSaysWhatItIsFor() {
    assertThat(
            FileUtils.listFilesAndDirs(
                new File("src/main/java/io/saltload"),
                FalseFileFilter.INSTANCE,
                TrueFileFilter.INSTANCE))
        .allSatisfy(
            folder ->
                assertThat(new File(folder, "package-info.java"))
                    .content(UTF_8)
                    .containsPattern("\\A/\\*\\*[\\s*]+[A-Z]\\w*[,:]?( \\S*[^.\\s]){3}"));
  }

  @Test
  void onlyTheRunnerAndTheBuildsOwnTasksKnowMapReduce() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.saltload.proof..",
            "io.saltload.write..",
            "io.saltload.ledger..",
            "io.saltload.export..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.apache.hadoop.mapreduce..")
        .check(MAIN);
  }

  @Test
  void noCommandCallsAnother() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.saltload.cli")
        .should()
        .callMethodWhere(
            DescribedPredicate.describe(
                "it runs a command",
                call ->
                    call.getTarget().getName().equals("run")
                        && !call.getOriginOwner().equals(call.getTargetOwner())
                        && List.of(
                                "Load",
                                "Backfill",
                                "Deletion",
                                "Undo",
                                "Verification",
                                "Cleaning",
                                "Creation",
                                "Export",
                                "PeriodCount")
                            .contains(call.getTargetOwner().getSimpleName())))
        .check(MAIN);
  }

  @Test
  void keysNeedOnlyTheJdkHashesAndBytes() {
    classes()
        .that()
        .resideInAPackage("io.saltload.internal.key")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.saltload.internal.key",
            "io.saltload.internal..",
            "java..",
            "io.saltload",
            "org.apache.commons.codec..",
            "org.apache.hadoop.hbase.util",
            "org.jspecify..")
        .check(MAIN);
  }

  @Test
  void theLibraryNeedsNoMapReduceAndNothingBundled() {
    classes()
        .that()
        .resideInAnyPackage("io.saltload.table", "io.saltload.internal..")
        .and()
        .resideOutsideOfPackage("io.saltload.internal.mapreduce")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.saltload",
            "io.saltload.internal.key",
            "io.saltload.table",
            "io.saltload.internal..",
            "java..",
            "org.jspecify..",
            "com.google.gson..",
            "org.apache.commons.codec..",
            "org.apache.hadoop.hbase",
            "org.apache.hadoop.hbase.client..",
            "org.apache.hadoop.hbase.filter",
            "org.apache.hadoop.hbase.util",
            "org.apache.hadoop.hbase.security",
            "org.apache.hadoop.hbase.io..",
            "org.apache.hadoop.hbase.regionserver")
        .check(MAIN);
  }

  @Test
  void theInputFormatNeedsOnlyTheLibraryAndHadoop() {
    classes()
        .that()
        .resideInAnyPackage("io.saltload.mapreduce", "io.saltload.internal.mapreduce")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "io.saltload",
            "io.saltload.internal..",
            "io.saltload.internal.key",
            "io.saltload.table",
            "io.saltload.mapreduce",
            "java..",
            "org.jspecify..",
            "org.apache.hadoop..")
        .check(MAIN);
  }

  @Test
  void onlyPlatformUsesHBasesPrivateApi() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.saltload.job..")
        .should()
        .dependOnClassesThat(
            DescribedPredicate.describe(
                "are private to HBase",
                (JavaClass type) ->
                    type.getPackageName().startsWith("org.apache.hadoop.hbase")
                        && type.getAnnotations().stream()
                            .anyMatch(
                                mark -> mark.getRawType().getSimpleName().endsWith("Private"))))
        .check(MAIN);
  }

  @Test
  void onePlaceKnowsTheKindsOfSource() {
    noClasses()
        .that()
        .resideOutsideOfPackages("io.saltload.input.text", "io.saltload.input.columnar")
        .and()
        .doNotHaveSimpleName("Sources")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.saltload.input.text", "io.saltload.input.columnar")
        .check(MAIN);
  }

  @Test
  void theLibrarysMessagesNameNoOption() throws IOException {
    for (String folder : List.of("internal", "table")) {
      for (File source :
          FileUtils.listFiles(new File("src/main/java/io/saltload", folder), null, true)) {
        assertThat(source).content(UTF_8).doesNotContainPattern("[\" ]--[a-z]+[ ,;\"]");
      }
    }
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
