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

  private EffectHook hook = EffectHook.NONE;
  private boolean inHook;

  synchronized void setHook(EffectHook hook) {
    this.hook = hook;
  }

  synchronized <T> T call(String effect, Change<T> change) throws IOException {
    announce(EffectHook.Moment.BEFORE, effect);
    T result = change.make();
    announce(EffectHook.Moment.AFTER, effect);
    return result;
  }

  synchronized void run(String effect, Action action) throws IOException {
    announce(EffectHook.Moment.BEFORE, effect);
    action.run();
    announce(EffectHook.Moment.AFTER, effect);
  }

  private void announce(EffectHook.Moment moment, String effect) throws IOException {
    if (!inHook) {
      inHook = true;
      try {
        hook.at(moment, effect);
      } finally {
        inHook = false;
      }
    }
  }
}
