package io.saltload.cli;

import java.util.Arrays;

/**
 * The job jar's entry point. It alone is compiled for Java 8 and links to nothing of HBase, so that
 * it can name the versions that the rest needs.
 */
public final class Main {
  private static final String NEEDS = "Saltload needs Java 11 or later, and HBase 2.4 to 2.6, but ";
  private static final int BAD_OPTIONS = 2;

  private Main() {}

  public static void main(String[] args) {
    String java = System.getProperty("java.specification.version", "");
    String hbase = hbaseVersion();
    if (java.matches("1\\..*|9|10")) {
      refuse(args, "this is Java " + java + "; set JAVA_HOME, for the tasks too");
    } else if (hbase.isEmpty()) {
      refuse(
          args,
          "HBase is not on the class path; set HADOOP_CLASSPATH to what hbase mapredcp prints");
    } else if (!hbase.matches("2\\.[456]\\..*")) {
      refuse(args, "the class path has HBase " + hbase + "; put the jars of such a client there");
    } else {
      Program.runOnCluster(args);
    }
  }

  private static String hbaseVersion() {
    try {
      return String.valueOf(
          Class.forName("org.apache.hadoop.hbase.util.VersionInfo")
              .getMethod("getVersion")
              .invoke(null));
    } catch (ReflectiveOperationException | LinkageError missing) {
      return "";
    }
  }

  private static void refuse(String[] args, String why) {
    System.err.println("Error: " + NEEDS + why);
    if (Arrays.asList(args).contains("--json")) {
      System.out.println("{\"status\":\"failed\",\"error\":\"" + NEEDS + why + "\"}");
    }
    System.exit(BAD_OPTIONS);
  }
}
