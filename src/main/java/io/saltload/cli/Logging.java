package io.saltload.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import org.apache.log4j.ConsoleAppender;
import org.apache.log4j.Level;
import org.apache.log4j.LogManager;
import org.apache.log4j.PatternLayout;
import org.jspecify.annotations.Nullable;

/** Quiets Hadoop's and HBase's logs, through the log4j 1 interface that both ship. */
final class Logging {
  /** Set by run.sh, whose logs go to a file and so need no quieting. */
  private static final String FILE_PROPERTY = "saltload.log";

  private static volatile boolean onConsole;

  private Logging() {}

  static void quiet() {
    if (System.getProperty(FILE_PROPERTY) == null || onConsole) {
      setLevel(false);
    }
  }

  static void verbose() {
    onConsole = true;
    setLevel(true);
  }

  /**
   * Returns a stream that shows stack traces only with --verbose. HBase's client prints some
   * straight to System.err, past its log, when a scan loses its server.
   */
  static PrintStream withoutTraces(PrintStream err) {
    return new PrintStream(err, true, UTF_8) {
      /** A throwable prints its lines as objects, and a message is printed as a string. */
      @Override
      public void println(@Nullable Object traceLine) {
        if (onConsole) {
          super.println(traceLine);
        }
      }
    };
  }

  private static void setLevel(boolean on) {
    try {
      Log4j.setLevel(on);
    } catch (LinkageError otherLogging) {
      // This cluster logs through something else, which keeps its own settings.
    }
  }

  /** A class of its own, so that a missing log4j fails inside the try above. */
  private static final class Log4j {
    static void setLevel(boolean on) {
      LogManager.getRootLogger().setLevel(on ? Level.INFO : Level.OFF);
      LogManager.getLoggerRepository().setThreshold(on ? Level.ALL : Level.OFF);
      if (on
          && (System.getProperty(FILE_PROPERTY) != null
              || !LogManager.getRootLogger().getAllAppenders().hasMoreElements())) {
        LogManager.getRootLogger()
            .addAppender(
                new ConsoleAppender(
                    new PatternLayout("%d{HH:mm:ss} %p %c{1}: %m%n"), ConsoleAppender.SYSTEM_ERR));
      }
    }
  }
}
