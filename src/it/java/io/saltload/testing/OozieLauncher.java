package io.saltload.testing;

import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.oozie.action.hadoop.JavaMain;
import org.apache.oozie.action.hadoop.security.LauncherSecurityManager;

/** Runs an action as Oozie's launcher does, and prints how it ended. */
public final class OozieLauncher {
  private OozieLauncher() {}

  public static void main(String[] args) {
    LauncherSecurityManager manager = new LauncherSecurityManager();
    manager.enable();
    String ending = "returned";
    try {
      JavaMain.main(args);
    } catch (Exception e) {
      ending =
          manager.getExitInvoked()
              ? "exited " + manager.getExitCode()
              : "threw " + ExceptionUtils.getStackTrace(e);
    }
    System.out.println("The action " + ending);
    manager.disable();
    System.exit(0);
  }
}
