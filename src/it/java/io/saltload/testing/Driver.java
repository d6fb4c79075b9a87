package io.saltload.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.saltload.job.Progress;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Optional;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;

/**
 * Saltload's command line in a class loader of its own: this code or an earlier commit's, with a
 * right clock or a wrong one. It shares Hadoop and HBase with the test, whose clock stays right.
 */
public final class Driver extends ClassLoader {
  private static final long HOUR = 3_600_000;
  private static final String CURRENT = "target/classes";

  public static final Driver ON_TIME = new Driver("on time", CURRENT, 0);
  public static final Driver AHEAD = new Driver("an hour ahead", CURRENT, HOUR);
  public static final Driver BEHIND = new Driver("an hour behind", CURRENT, -HOUR);

  private final URLClassLoader source;
  private final long skew;

  private Driver(String name, String classes, long skew) {
    super(name, Driver.class.getClassLoader());
    this.skew = skew;
    try {
      source = new URLClassLoader(new URL[] {new File(classes).toURI().toURL()}, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the code of an earlier commit, which {@code .ci/fixtures} has built. */
  public static Driver ofCommit(String commit, long skew) {
    File classes = new File("target/commits/" + commit + "/target/classes");
    assertThat(classes).as("what .ci/fixtures builds").isDirectory();
    return new Driver(commit, classes.toString(), skew);
  }

  public Run run(String line, Object... values) {
    return run(Progress.SILENT, Run.words(line, values));
  }

  /** Runs a command on {@link Mini}. Only the starts and ends of steps reach {@code progress}. */
  public Run run(Progress progress, List<String> words) {
    return run(Mini.conf(), progress, words);
  }

  public Run run(Configuration base, Progress progress, List<String> words) {
    Configuration conf = new Configuration(base);
    conf.setClassLoader(this);
    StringWriter out = new StringWriter();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    ClassLoader outer = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(this);
    try {
      Class<?> cli = loadClass("io.saltload.cli.Cli");
      Constructor<?> create = cli.getConstructors()[0];
      Class<?>[] types = create.getParameterTypes();
      Object instance =
          create.newInstance(
              conf,
              types[1].getField("CLUSTER").get(null),
              out,
              new PrintStream(err, true, UTF_8),
              Proxy.newProxyInstance(this, new Class<?>[] {types[4]}, relayTo(progress)));
      Optional<?> failure = (Optional<?>) cli.getMethod("run", List.class).invoke(instance, words);
      int exit = failure.isEmpty() ? 0 : (int) call(call(failure.get(), "kind"), "exitCode");
      return new Run(exit, out.toString(), err.toString(UTF_8));
    } catch (InvocationTargetException e) {
      throw ExceptionUtils.asRuntimeException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The command line has changed its shape", e);
    } finally {
      Thread.currentThread().setContextClassLoader(outer);
    }
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }

  private static InvocationHandler relayTo(Progress progress) {
    return (proxy, method, args) -> {
      if (method.getName().equals("started")) {
        progress.started((String) args[0]);
      } else if (method.getName().equals("finished")) {
        progress.finished((String) args[0]);
      }
      return method.getName().equals("ofWindow") ? proxy : null;
    };
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    try (InputStream in =
        name.startsWith("io.saltload.")
            ? source.getResourceAsStream(name.replace('.', '/') + ".class")
            : null) {
      if (in == null) {
        return super.loadClass(name, resolve);
      }
      byte[] code = skewed(in.readAllBytes());
      return defineClass(name, code, 0, code.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  /** Adds the skew to every reading of the clock. */
  private byte[] skewed(byte[] code) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    new ClassReader(code)
        .accept(
            new ClassVisitor(Opcodes.ASM9, writer) {
              @Override
              public MethodVisitor visitMethod(
                  int access, String name, String type, String signature, String[] thrown) {
                return new SkewedClock(
                    super.visitMethod(access, name, type, signature, thrown), skew);
              }
            },
            0);
    return writer.toByteArray();
  }

  private static final class SkewedClock extends MethodVisitor {
    private final long skew;

    SkewedClock(MethodVisitor next, long skew) {
      super(Opcodes.ASM9, next);
      this.skew = skew;
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String type, boolean onInterface) {
      super.visitMethodInsn(opcode, owner, name, type, onInterface);
      if (name.equals("currentTimeMillis") || name.equals("currentTime")) {
        super.visitLdcInsn(skew);
        super.visitInsn(Opcodes.LADD);
      } else if (owner.equals("java/time/Instant") && name.equals("now")) {
        super.visitLdcInsn(skew);
        super.visitMethodInsn(
            Opcodes.INVOKEVIRTUAL, owner, "plusMillis", "(J)Ljava/time/Instant;", false);
      }
    }
  }

  @Override
  public String toString() {
    return getName();
  }
}
