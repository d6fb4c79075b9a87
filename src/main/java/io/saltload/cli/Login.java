package io.saltload.cli;

import static io.saltload.SaltloadException.badOptions;

import io.saltload.SaltloadException;
import io.saltload.internal.Futures;
import java.io.File;
import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.security.KerberosAuthException;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;

/** Logs in from a keytab, and keeps the ticket fresh. Tickets and tokens need nothing of this. */
final class Login implements AutoCloseable {
  private final ScheduledExecutorService renewer =
      Executors.newSingleThreadScheduledExecutor(Futures.daemons("saltload-relogin"));

  @SuppressWarnings("FutureReturnValueIgnored") // The task catches its own failure.
  Login(Arguments args) throws IOException {
    UserGroupInformation.setConfiguration(args.conf);
    if (!args.has(Flag.PRINCIPAL) && !args.has(Flag.KEYTAB)) {
      return;
    }
    args.require(Flag.PRINCIPAL, Flag.KEYTAB);
    String keytab = args.text(Flag.KEYTAB, "");
    if (!new File(keytab).canRead()) {
      throw badOptions("Cannot read --keytab %s", keytab);
    }
    if (!UserGroupInformation.isSecurityEnabled()) {
      throw badOptions(
          "--keytab was given, but hadoop.security.authentication is not kerberos; check that the"
              + " cluster's core-site.xml is on the class path");
    }
    try {
      UserGroupInformation.loginUserFromKeytab(
          SecurityUtil.getServerPrincipal(args.text(Flag.PRINCIPAL, ""), "0.0.0.0"), keytab);
    } catch (KerberosAuthException e) {
      throw new SaltloadException(
          SaltloadException.Kind.CLUSTER,
          "Kerberos refused the login: %s. Check --principal, --keytab and the KDC",
          e.getMessage());
    }
    renewer.scheduleWithFixedDelay(Login::renew, 1, 1, TimeUnit.MINUTES);
  }

  private static void renew() {
    try {
      UserGroupInformation.getLoginUser().checkTGTAndReloginFromKeytab();
    } catch (IOException e) {
      // The ticket is renewed well before it ends, so the next minute can try again.
      org.slf4j.LoggerFactory.getLogger(Login.class).warn("Cannot renew the Kerberos ticket", e);
    }
  }

  @Override
  public void close() {
    renewer.shutdownNow();
  }
}
