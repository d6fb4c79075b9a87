package io.saltload.write.backfill;

import io.saltload.SaltloadException;
import io.saltload.internal.key.TimeWindow;
import io.saltload.write.load.plan.Delivery;
import io.saltload.write.load.plan.LoadOptions;
import org.jspecify.annotations.Nullable;

/** One window of a backfill: its files, and the options of its load. */
final class WindowPlan {
  final TimeWindow span;
  final LoadOptions options;
  final Delivery delivery;

  /** Why the window cannot be loaded, if that is known already. */
  final @Nullable SaltloadException refusal;

  WindowPlan(
      TimeWindow span,
      LoadOptions options,
      Delivery delivery,
      @Nullable SaltloadException refusal) {
    this.span = span;
    this.options = options;
    this.delivery = delivery;
    this.refusal = refusal;
  }
}
