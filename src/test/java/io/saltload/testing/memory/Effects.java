package io.saltload.testing.memory;

import java.io.IOException;

/** Makes changes between the two calls of a hook. What the hook itself changes is not announced. */
final class Effects {
  interface Change<T> {
    T make() throws IOException;
  }

  interface Action {
    void run() throws IOException;
  }

  private volatile EffectHook hook = EffectHook.NONE;
  private final ThreadLocal<Boolean> inHook = ThreadLocal.withInitial(() -> false);

  void setHook(EffectHook hook) {
    this.hook = hook;
  }

  /** The hook runs outside the lock, so that it can run a whole command. */
  <T> T call(String effect, Change<T> change) throws IOException {
    announce(EffectHook.Moment.BEFORE, effect);
    T result;
    synchronized (this) {
      result = change.make();
    }
    announce(EffectHook.Moment.AFTER, effect);
    return result;
  }

  void run(String effect, Action action) throws IOException {
    call(
        effect,
        () -> {
          action.run();
          return true;
        });
  }

  private void announce(EffectHook.Moment moment, String effect) throws IOException {
    if (!inHook.get()) {
      inHook.set(true);
      try {
        hook.at(moment, effect);
      } finally {
        inHook.set(false);
      }
    }
  }
}
